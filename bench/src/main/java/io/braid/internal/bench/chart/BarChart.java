package io.braid.internal.bench.chart;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A bar for each system in each scenario, from zero, with a whisker over the range of its runs. */
public final class BarChart {
    private static final int WIDTH = 760;
    private static final int LEFT = 190;
    private static final int LONGEST = 500;
    private static final int TOP = 58;
    private static final int ROW = 19;
    private static final int GAP = 11;
    private static final Map<String, String> COLOURS = Map.of("braid", "#4f6bed", "kafka", "#d97706");

    private record Bar(String system, double median, double least, double most) {}

    private final String title;
    private final String subtitle;
    private final Map<String, List<Bar>> groups = new LinkedHashMap<>();

    public BarChart(String title, String subtitle) {
        this.title = title;
        this.subtitle = subtitle;
    }

    /** A bar without an end is left out. */
    public void add(String group, String system, double median, double least, double most) {
        if (Double.isFinite(most)) {
            groups.computeIfAbsent(group, name -> new ArrayList<>()).add(new Bar(system, median, least, most));
        }
    }

    /** Empty when there is no bar. */
    public Optional<String> toSvg() {
        List<Bar> all = groups.values().stream().flatMap(List::stream).toList();
        double scale = LONGEST / all.stream().mapToDouble(Bar::most).max().orElse(1);
        Canvas canvas = new Canvas(
                WIDTH,
                TOP + all.size() * ROW + groups.size() * GAP,
                title,
                "Median and range of the runs; " + subtitle);
        long y = TOP;
        for (Map.Entry<String, List<Bar>> group : groups.entrySet()) {
            canvas.text(16, y + 12, "start", Canvas.INK, group.getKey());
            for (Bar bar : group.getValue()) {
                canvas.text(LEFT - 8, y + 12, "end", Canvas.FAINT, bar.system);
                canvas.add(
                        "rect",
                        "x",
                        LEFT,
                        "y",
                        y,
                        "width",
                        Math.max(1, Math.round(bar.median * scale)),
                        "height",
                        ROW - 3,
                        "fill",
                        COLOURS.getOrDefault(bar.system, "#98a1b3"));
                long end = LEFT + Math.round(bar.most * scale);
                canvas.line(LEFT + Math.round(bar.least * scale), y + 8, end, y + 8, Canvas.INK);
                canvas.text(end + 6, y + 12, "start", Canvas.INK, Canvas.brief(bar.median));
                y += ROW;
            }
            y += GAP;
        }
        return all.isEmpty() ? Optional.empty() : Optional.of(canvas.toSvg());
    }
}
