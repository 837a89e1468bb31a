package dev.chela.conformance;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import java.util.List;
import java.util.stream.Stream;

/** Resources and prompts of each kind. */
final class ResourcesAndPrompts {
  record Data(String id, boolean templateTest, String data) {}

  /** Some text. */
  @Resource("test://static-text")
  String text() {
    return "This is the content of the static text resource.";
  }

  /** An image. */
  @Resource(value = "test://static-binary", mimeType = "image/png")
  byte[] binary() {
    return Assets.image().data();
  }

  /** The data of one id. */
  @Resource("test://template/{id}/data")
  Data data(String id) {
    return new Data(id, true, "Data for ID: " + id);
  }

  /** Something to subscribe to. */
  @Resource("test://watched-resource")
  String watched() {
    return "Watched";
  }

  /** A prompt with no arguments. */
  @Prompt(name = "test_simple_prompt")
  String simple() {
    return "This is a simple prompt for testing.";
  }

  /** A prompt with two arguments. */
  @Prompt(name = "test_prompt_with_arguments")
  String withArguments(@Complete("words") String arg1, String arg2) {
    return "Prompt with arguments: arg1='%s', arg2='%s'".formatted(arg1, arg2);
  }

  List<String> words(String typed) {
    return Stream.of("paris", "park", "party").filter(word -> word.startsWith(typed)).toList();
  }

  /** A prompt that holds a resource. */
  @Prompt(name = "test_prompt_with_embedded_resource")
  List<Content> withResource(String resourceUri) {
    return List.of(
        Content.resource(
            ResourceContents.ofText(
                resourceUri, "text/plain", "Embedded resource content for testing.")),
        Content.text("Please process the embedded resource above."));
  }

  /** A prompt that holds an image. */
  @Prompt(name = "test_prompt_with_image")
  List<Content> withImage() {
    return List.of(Assets.image(), Content.text("Please analyze the image above."));
  }
}
