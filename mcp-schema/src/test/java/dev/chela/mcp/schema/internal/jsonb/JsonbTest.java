package dev.chela.mcp.schema.internal.jsonb;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertRoundTrip;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.schema.JsonType;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.adapter.JsonbAdapter;
import jakarta.json.bind.annotation.JsonbCreator;
import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTransient;
import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import jakarta.json.bind.config.PropertyNamingStrategy;
import jakarta.validation.constraints.Min;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

public class JsonbTest {
  public record Isbn(String text) {}

  public static class IsbnAdapter implements JsonbAdapter<Isbn, String> {
    @Override
    public String adaptToJson(Isbn isbn) {
      return isbn.text();
    }

    @Override
    public Isbn adaptFromJson(String text) {
      return new Isbn(text);
    }
  }

  public static class Book {
    public final String title;

    @JsonbDateFormat("dd.MM.yyyy")
    public LocalDate printed;

    @JsonbTypeAdapter(IsbnAdapter.class)
    public Isbn isbn;

    @JsonbTransient public Thread worker;

    @JsonbProperty("page_count")
    @Min(1)
    public int pages = 1;

    public List<Medium> media;

    @jakarta.json.bind.annotation.JsonbNumberFormat(value = "#,###", locale = "en")
    public Integer copies;

    @JsonbCreator
    public Book(@JsonbProperty("title") String title) {
      if ("".equals(title)) {
        throw new IllegalArgumentException("a book needs a title");
      }
      this.title = title;
    }
  }

  @JsonbTypeInfo(
      key = "kind",
      value = {
        @JsonbSubtype(alias = "paper", type = Paper.class),
        @JsonbSubtype(alias = "audio", type = Audio.class)
      })
  public interface Medium {}

  public record Paper(BigDecimal kilos) implements Medium {}

  public record Audio(Duration length) implements Medium {}

  public static class Shelf {
    public int bookCount;
  }

  private final JsonType<Book> books = TYPES.of(Book.class);

  @Test
  void annotatedTypesGoToJsonb() {
    Book book = new Book("Emma");
    book.printed = LocalDate.of(2026, 2, 1);
    book.isbn = new Isbn("1");
    book.media = List.of(new Paper(new BigDecimal("0.50")), new Audio(Duration.ofHours(9)));
    assertRoundTrip(
        books,
        book,
        "{'title':'Emma','printed':'01.02.2026','isbn':'1','page_count':1,'media':[{'kind':'paper','kilos':0.50},{'kind':'audio','length':'PT9H'}]}");
    assertThat(books.inputSchema().object("properties").without("media").without("copies"))
        .isEqualTo(
            json(
                """
        {'title':{'type':'string'},'isbn':{'type':'string'},'page_count':{'type':'integer','minimum':1},
         'printed':{'type':'string','description':'In the format dd.MM.yyyy.'}}"""));
  }

  @Test
  void errorsReadLikeThoseOfPlainValues() {
    assertThat(books.bind(json("{'copies':'1,200'}")).copies).isEqualTo(1200);
    assertThat(problems(() -> books.bind(json("{'copies':'3.5'}"))))
        .containsExactly(
            "Argument $.copies: expected a string in the format #,### but got \"3.5\".");
    assertThat(problems(() -> books.bind(json("{'page_count':3.5}"))))
        .containsExactly("Argument $.page_count: expected an integer but got 3.5.");
    assertThat(problems(() -> books.bind(json("{'page_count':'0'}"))))
        .containsExactly("Argument $.page_count: expected at least 1 but got 0.");
    assertThat(problems(() -> books.bind(json("{'title':''}"))))
        .containsExactly("Argument $: a book needs a title.");
    assertThat(problems(() -> books.bind(json("{'printed':'May'}"))))
        .containsExactly(
            "Argument $.printed: expected a string in the format dd.MM.yyyy but got \"May\".");
  }

  @Test
  void theUsersInstanceBindsBeansAndWhatItAdapts() throws Exception {
    JsonbConfig config =
        new JsonbConfig()
            .withPropertyNamingStrategy(PropertyNamingStrategy.LOWER_CASE_WITH_DASHES)
            .withAdapters(new IsbnAdapter());
    try (Jsonb jsonb = JsonbBuilder.create(config)) {
      assertRoundTrip(TYPES.withJsonb(jsonb).of(Shelf.class), new Shelf(), "{'book-count':0}");
      assertRoundTrip(TYPES.withJsonb(jsonb).of(Isbn.class), new Isbn("1"), "'1'");
    }
  }
}
