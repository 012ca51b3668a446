package io.braid.internal.node.topology;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The small files of {@code proc} and {@code sys}. A container may hide any of them. */
record SystemFiles(Path root) {
    Optional<String> text(String file) {
        try {
            return Optional.of(Files.readString(root.resolve(file), StandardCharsets.ISO_8859_1)
                    .strip());
        } catch (IOException | InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** Empty for a file that is missing. */
    NavigableSet<Integer> cpus(String file) throws IOException {
        return CpuList.parse(text(file).orElse(""));
    }

    int number(String file, int otherwise) {
        return text(file)
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::parseInt)
                .orElse(otherwise);
    }

    /** What a folder has of names that match {@code pattern}, sorted. */
    List<String> names(String folder, String pattern) {
        try (Stream<Path> entries = Files.list(root.resolve(folder))) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(Pattern.compile(pattern).asMatchPredicate())
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            return List.of();
        }
    }
}
