package io.braid.internal.node.settings;

import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a properties file as people save one. {@link Properties} will not do: it turns {@code C:\new} into a line
 * break, keeps byte-order marks and trailing blanks, lets a repeated key win silently, and knows no line numbers.
 */
final class SettingsFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern ASSIGNMENT = Pattern.compile("([^=:\\h]+)\\h*[=:](.*)", Pattern.DOTALL);
    private static final Pattern OUTER_BLANKS = Pattern.compile("^[\\h\\f\\uFEFF]++|(?<![\\h\\f])[\\h\\f]++$");
    private static final Pattern CONTINUED = Pattern.compile("[,=\\h]\\\\$");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:([\\\\:=#! ])|u(\\p{XDigit}{4}))");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
    private static final Pattern TRAILING_COMMENT = Pattern.compile("\\h#");

    record Line(String key, String value, String source) {}

    private SettingsFile() {}

    static List<Line> read(Path file) {
        List<String> texts = decode(bytes(file)).lines().map(SettingsFile::trim).toList();
        List<Line> lines = new ArrayList<>();
        int next = 0;
        while (next < texts.size()) {
            String text = texts.get(next++);
            if (text.isEmpty() || text.startsWith("#") || text.startsWith("!")) {
                continue;
            }
            String source = "line " + next + " of " + file;
            StringBuilder whole = new StringBuilder();
            while (CONTINUED.matcher(text).find() && next < texts.size()) {
                whole.append(text, 0, text.length() - 1);
                text = texts.get(next++);
            }
            lines.add(parse(whole.append(text).toString(), source));
        }
        return lines;
    }

    private static Line parse(String text, String source) {
        if (text.indexOf('\uFFFD') >= 0 || text.indexOf(0) >= 0) {
            throw new SettingsException("The text in " + source + " is not UTF-8. Save the file as UTF-8.");
        }
        Matcher assignment = ASSIGNMENT.matcher(text);
        if (!assignment.matches()) {
            throw new SettingsException(
                    "There is no KEY=VALUE in " + source + ". Write it so, or start the line with # for a comment.");
        }
        String key = assignment.group(1);
        String value = trim(assignment.group(2));
        if (QUOTED.matcher(value).matches()) {
            return new Line(key, unescape(value.substring(1, value.length() - 1)), source);
        }
        if (TRAILING_COMMENT.matcher(assignment.group(2)).find()) {
            throw new SettingsException("The value of " + key + " in " + source + " has a # in it. Move the comment"
                    + " to a line of its own, or put the value in quotes if the # is part of it.");
        }
        return new Line(key, unescape(value), source);
    }

    /** Backslashes are escapes only when every one of them makes sense as one; otherwise they are a Windows path's. */
    private static String unescape(String value) {
        if (ESCAPE.matcher(value).replaceAll("").contains("\\")) {
            return value;
        }
        return ESCAPE.matcher(value)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? escape.group(1)
                                : Character.toString(Integer.parseInt(escape.group(2), 16))));
    }

    private static String trim(String text) {
        return OUTER_BLANKS.matcher(text).replaceAll("");
    }

    private static String decode(byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        Charset charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        return new String(bytes, charset);
    }

    private static byte[] bytes(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new SettingsException(file + " is over " + Units.formatBytes(MAX_BYTES)
                        + ", too large for a settings file. Check the path.");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new SettingsException("The settings file " + file + " does not exist. Check the path.");
        } catch (AccessDeniedException e) {
            throw new SettingsException(
                    "This user may not read the settings file " + file + ". Check its permissions.");
        } catch (IOException e) {
            throw new SettingsException("Cannot read the settings file " + file + ": " + e.getMessage() + ".");
        }
    }
}
