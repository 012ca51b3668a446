package io.braid.internal.protocol.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** Reads a secret from where it is kept. Each method throws an {@link IllegalArgumentException} that never has it. */
public final class Secrets {
    private static final int MAX_FILE_BYTES = 4096;

    private Secrets() {}

    /** Without the byte-order mark and the line breaks that an editor or {@code echo} adds. */
    public static String inFile(Path file) {
        byte[] bytes = read(file, MAX_FILE_BYTES);
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        String text = new String(bytes, mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8);
        return checked(text.replaceAll("^\\uFEFF|[\\r\\n]+$", ""), "The file " + file);
    }

    public static String inVariable(String name, Map<String, String> environment) {
        String value = environment.get(name);
        if (value == null) {
            throw new IllegalArgumentException("The environment has no variable " + name + ".");
        }
        return checked(value, "The variable " + name);
    }

    /** A small file's bytes. */
    public static byte[] read(Path file, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new IllegalArgumentException(
                        "The file " + file + " is over " + Units.formatBytes(maxBytes) + ". Check the path.");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("The file " + file + " does not exist. Check the path.", e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException("This user may not read " + file + ". Check its owner and mode.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot read " + file + ": " + e.getMessage() + ".", e);
        }
    }

    private static String checked(String secret, String source) {
        String fault = Scram.passwordFault(secret);
        if (fault != null) {
            throw new IllegalArgumentException(source + " does not hold a password. " + fault);
        }
        return secret;
    }
}
