package io.braid.internal.bench;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The points that a sweep has measured, in a file that is whole after each, so that the sweep can go on from there. */
final class SweepBook {
    private static final ObjectMapper JSON =
            new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    /** {@code terms} says how the points were measured. */
    record Contents(String terms, Map<String, Run> points) {}

    private final Path file;
    private final Contents contents;

    SweepBook(Path file, String terms) throws IOException {
        this.file = file;
        try {
            contents = Files.exists(file)
                    ? JSON.readValue(file.toFile(), Contents.class)
                    : new Contents(terms, new LinkedHashMap<>());
        } catch (JacksonException e) {
            throw new IOException(file + " is not the file of a sweep. Delete it, or choose another --results.", e);
        }
        if (!terms.equals(contents.terms)) {
            throw new IllegalArgumentException(
                    "%s was measured with %s, and this sweep would have %s. Choose another --results."
                            .formatted(file, contents.terms, terms));
        }
    }

    Optional<Run> find(Point point) {
        return Optional.ofNullable(contents.points.get(point.scenario().name()));
    }

    void add(Point point, Run run) throws IOException {
        contents.points.put(point.scenario().name(), run);
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        JSON.writerWithDefaultPrettyPrinter().writeValue(draft.toFile(), contents);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
