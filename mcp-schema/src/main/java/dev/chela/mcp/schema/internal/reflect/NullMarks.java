package dev.chela.mcp.schema.internal.reflect;

import dev.chela.mcp.schema.DeclarationException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.BitSet;

/**
 * Reads Kotlin's {@code ?} from a class file. The compiler marks it with an annotation that
 * reflection cannot see. Chapter 4 of the JVM specification gives the layout.
 */
public final class NullMarks {
  /** The result's position, which no parameter can have. */
  static final int RESULT = 255;

  private static final String MARK = "Lorg/jetbrains/annotations/Nullable;";

  private final DataInputStream in;
  private final String[] texts;

  /** Returns the positions of the parameters that may be null, and {@link #RESULT} if that may. */
  public static BitSet of(Executable executable) {
    Class<?> owner = executable.getDeclaringClass();
    Class<?> result = executable instanceof Method method ? method.getReturnType() : void.class;
    String wanted =
        (executable instanceof Method ? executable.getName() : "<init>")
            + MethodType.methodType(result, executable.getParameterTypes()).descriptorString();
    try (InputStream file =
        owner.getResourceAsStream("/" + owner.getName().replace('.', '/') + ".class")) {
      if (file == null) {
        throw new IOException("it is not among the resources");
      }
      return new NullMarks(new DataInputStream(file)).find(wanted);
    } catch (IOException e) {
      throw new DeclarationException(
          "The class file of %s, which says what Kotlin lets be null, cannot be read: %s. Keep it on the class path."
              .formatted(owner.getName(), e.getMessage()));
    }
  }

  private NullMarks(DataInputStream in) throws IOException {
    this.in = in;
    in.skipNBytes(8);
    texts = new String[in.readUnsignedShort()];
    for (int i = 1; i < texts.length; i++) {
      switch (in.readUnsignedByte()) {
        case 1 -> texts[i] = in.readUTF();
        case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
        case 15 -> in.skipNBytes(3);
        case 3, 4, 9, 10, 11, 12, 17, 18 -> in.skipNBytes(4);
        case 5, 6 -> {
          // A long or a double takes two places.
          in.skipNBytes(8);
          i++;
        }
        default -> throw new IOException("it has an unknown kind of constant");
      }
    }
    in.skipNBytes(6);
    in.skipNBytes(2L * in.readUnsignedShort());
  }

  private BitSet find(String wanted) throws IOException {
    BitSet marks = new BitSet();
    // The fields and then the methods, which have the same layout.
    for (int table = 0; table < 2; table++) {
      for (int members = in.readUnsignedShort(); members > 0; members--) {
        in.skipNBytes(2);
        boolean found = wanted.equals(text() + text());
        for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
          String name = text();
          int length = in.readInt();
          if (found && name.equals("RuntimeInvisibleAnnotations")) {
            marks.set(RESULT, hasMark());
          } else if (found && name.equals("RuntimeInvisibleParameterAnnotations")) {
            for (int i = 0, count = in.readUnsignedByte(); i < count; i++) {
              marks.set(i, hasMark());
            }
          } else {
            in.skipNBytes(length);
          }
        }
      }
    }
    return marks;
  }

  private boolean hasMark() throws IOException {
    boolean found = false;
    for (int annotations = in.readUnsignedShort(); annotations > 0; annotations--) {
      found |= annotation().equals(MARK);
    }
    return found;
  }

  /** Reads past an annotation, and returns its type. */
  private String annotation() throws IOException {
    String type = text();
    for (int elements = in.readUnsignedShort(); elements > 0; elements--) {
      in.skipNBytes(2);
      skipValue();
    }
    return type;
  }

  private void skipValue() throws IOException {
    switch (in.readUnsignedByte()) {
      case '@' -> annotation();
      case 'e' -> in.skipNBytes(4);
      case '[' -> {
        for (int values = in.readUnsignedShort(); values > 0; values--) {
          skipValue();
        }
      }
      default -> in.skipNBytes(2);
    }
  }

  private String text() throws IOException {
    return texts[in.readUnsignedShort()];
  }
}
