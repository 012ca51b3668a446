package io.braid.internal.cli.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Rows of text in aligned columns. */
public final class Table {
    private static final int GAP = 2;

    private final List<List<String>> rows = new ArrayList<>();

    private int[] widths = new int[0];

    /** Every row has as many cells as the first. */
    public Table row(Object... cells) {
        List<String> row = Arrays.stream(cells).map(String::valueOf).toList();
        rows.add(row);
        widths = Arrays.copyOf(widths, cells.length);
        Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
        return this;
    }

    /** Returns the rows so far and forgets them. Later rows line up with them, unless they need more room. */
    public String takeRows() {
        String text = toString();
        rows.clear();
        return text;
    }

    /** The rows, with no newline after the last. */
    @Override
    public String toString() {
        return rows.stream().map(row -> line(row, widths)).collect(Collectors.joining("\n"));
    }

    private static String line(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            line.append(row.get(column))
                    .append(" ".repeat(widths[column] + GAP - row.get(column).length()));
        }
        return line.toString().stripTrailing();
    }
}
