package dev.chela.mcp.server.internal.questions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.ToolException;
import dev.chela.mcp.server.internal.calls.Settings;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts request state with AES-GCM, so that the client that carries it can neither read nor
 * change it. The form is a version byte, a nonce and the ciphertext, in URL-safe Base64.
 */
public final class StateCipher {
  public static final int KEY_BYTES = 32;

  public static final String KEY_VARIABLE = "CHELA_STATE_KEY";
  private static final byte VERSION = 1;
  private static final int NONCE_BYTES = 12;
  private static final int HEADER_BYTES = 1 + NONCE_BYTES;
  private static final int MAX_STATE_BYTES = 1 << 20;
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  private final SecureRandom random = new SecureRandom();
  private final List<byte[]> keys;
  private final Settings settings;

  private final AtomicBoolean hasWarned = new AtomicBoolean();

  /**
   * The first key encrypts and any decrypts. With none, it makes one that lasts as long as it does.
   */
  public StateCipher(Settings settings) {
    this.settings = settings;
    keys = settings.stateKeys.isEmpty() ? List.of(randomBytes(KEY_BYTES)) : settings.stateKeys;
  }

  /** Reads keys in Base64, with commas or spaces between them. */
  public static List<byte[]> parseKeys(String text) {
    List<byte[]> keys = new ArrayList<>();
    for (String key : text.strip().split("[,\\s]+", -1)) {
      if (!key.matches("[\\w+/-]{43}=?")) {
        throw new IllegalStateException(
            "Key %s of %s is not %s bytes in Base64. To make one: openssl rand -base64 32"
                .formatted(keys.size() + 1, KEY_VARIABLE, KEY_BYTES));
      }
      keys.add(Base64.getDecoder().decode(key.replace('-', '+').replace('_', '/')));
    }
    return keys;
  }

  /** Returns a short fingerprint of a JSON value, whatever the order of its members. */
  public static String digest(@Nullable Object json) {
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(Json.write(canonical(json)).getBytes(UTF_8));
      return BASE64.encodeToString(hash);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  String encrypt(JsonObject state, Object binding) {
    long expires = settings.clock.millis() + Threads.nanos(settings.answerTimeout) / 1_000_000;
    byte[] plain = JsonObject.of("expires", expires, "state", state).toString().getBytes(UTF_8);
    if (plain.length > MAX_STATE_BYTES) {
      throw new ToolException(
          "The answers so far take %s bytes, and request state holds at most %s."
              .formatted(plain.length, MAX_STATE_BYTES));
    }
    byte[] header = randomBytes(HEADER_BYTES);
    header[0] = VERSION;
    try {
      byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, keys.get(0), header, binding).doFinal(plain);
      return BASE64.encodeToString(
          ByteBuffer.allocate(HEADER_BYTES + encrypted.length).put(header).put(encrypted).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM cannot encrypt with AES-GCM", e);
    }
  }

  /** Every fault gets the same error, which tells a forger nothing. */
  JsonObject decrypt(String text, Object binding) {
    byte[] bytes = decode(text);
    for (byte[] key :
        bytes.length >= HEADER_BYTES + 16 && bytes[0] == VERSION ? keys : List.<byte[]>of()) {
      try {
        byte[] plain =
            cipher(Cipher.DECRYPT_MODE, key, bytes, binding)
                .doFinal(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES);
        JsonObject envelope = JsonObject.parse(new String(plain, UTF_8));
        if (envelope.get("expires") instanceof Number expires
            && expires.longValue() > settings.clock.millis()) {
          return envelope.object("state");
        }
      } catch (GeneralSecurityException e) {
        // An older key may have encrypted it.
      }
    }
    if (!settings.stateKeys.isEmpty() && !hasWarned.getAndSet(true)) {
      Log.warn(
          "A requestState was refused. If that goes on, check that all nodes have the same "
              + KEY_VARIABLE);
    }
    throw RpcException.invalidParams(
        "The requestState is invalid or has expired. Send the request again without it.");
  }

  private static byte[] decode(String text) {
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(text.length() > 2 * MAX_STATE_BYTES ? "" : text);
      // The decoder overlooks changes to the unused bits of the last character.
      return BASE64.encodeToString(bytes).equals(text) ? bytes : new byte[0];
    } catch (IllegalArgumentException e) {
      return new byte[0];
    }
  }

  private static Cipher cipher(int mode, byte[] key, byte[] header, Object binding)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    GCMParameterSpec nonce = new GCMParameterSpec(128, header, 1, NONCE_BYTES);
    cipher.init(mode, new SecretKeySpec(key, "AES"), nonce);
    cipher.updateAAD(digest(binding).getBytes(UTF_8));
    return cipher;
  }

  private static @Nullable Object canonical(@Nullable Object json) {
    if (json instanceof Map<?, ?> object) {
      Map<String, @Nullable Object> sorted = new TreeMap<>();
      object.forEach((name, value) -> sorted.put(String.valueOf(name), canonical(value)));
      return sorted;
    }
    return json instanceof List<?> list ? list.stream().map(StateCipher::canonical).toList() : json;
  }

  private byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
