package io.braid.internal.bench.chart;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lines over evenly spaced values of one setting. The other axis starts at zero. */
public final class LineChart {
    private static final int LEFT = 64;
    private static final int RIGHT = 450;
    private static final int TOP = 64;
    private static final int BOTTOM = 270;
    private static final int STEPS = 4;
    private static final List<String> COLOURS =
            List.of("#4f6bed", "#0d9488", "#9333ea", "#d97706", "#c62b2b", "#626b7f");

    private final String title;
    private final String subtitle;
    private final String axis;
    private final NavigableSet<Integer> places = new TreeSet<>();
    private final Map<String, NavigableMap<Integer, Double>> lines = new LinkedHashMap<>();

    public LineChart(String title, String subtitle, String axis) {
        this.title = title;
        this.subtitle = subtitle;
        this.axis = axis;
    }

    public void add(String line, int place, double value) {
        places.add(place);
        lines.computeIfAbsent(line, name -> new TreeMap<>()).put(place, value);
    }

    public String toSvg() {
        Canvas canvas = new Canvas(640, BOTTOM + 48, title, subtitle);
        double step = step(
                lines.values().stream().flatMap(line -> line.values().stream()).reduce(1.0, Math::max));
        for (int i = 0; i <= STEPS; i++) {
            canvas.line(LEFT, y(i * step, step), RIGHT, y(i * step, step), Canvas.GRID);
            canvas.text(LEFT - 8, y(i * step, step) + 4, "end", Canvas.FAINT, Canvas.brief(i * step));
        }
        places.forEach(place -> canvas.text(x(place), BOTTOM + 18, "middle", Canvas.INK, place.toString()));
        canvas.text((LEFT + RIGHT) / 2, BOTTOM + 36, "middle", Canvas.FAINT, axis);
        int index = 0;
        for (Map.Entry<String, NavigableMap<Integer, Double>> line : lines.entrySet()) {
            String colour = COLOURS.get(index % COLOURS.size());
            String points = line.getValue().entrySet().stream()
                    .map(point -> x(point.getKey()) + "," + y(point.getValue(), step))
                    .collect(Collectors.joining(" "));
            canvas.add("polyline", "points", points, "fill", "none", "stroke", colour, "stroke-width", 2);
            line.getValue()
                    .forEach((place, value) ->
                            canvas.add("circle", "cx", x(place), "cy", y(value, step), "r", 3, "fill", colour));
            canvas.text(RIGHT + 20, TOP + 4 + 20L * index++, "start", colour, "\u25CF " + line.getKey());
        }
        return canvas.toSvg();
    }

    /** A round distance between grid lines that lets the highest value fit. */
    private static double step(double highest) {
        double power = Math.pow(10, Math.floor(Math.log10(highest / STEPS)));
        return Stream.of(1.0, 2.0, 2.5, 4.0, 5.0)
                .map(factor -> factor * power)
                .filter(step -> step * STEPS >= highest)
                .findFirst()
                .orElse(10 * power);
    }

    private long x(int place) {
        return LEFT + Math.round((places.headSet(place).size() + 0.5) * (RIGHT - LEFT) / places.size());
    }

    private static long y(double value, double step) {
        return BOTTOM - Math.round(value / (step * STEPS) * (BOTTOM - TOP));
    }
}
