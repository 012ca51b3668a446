package io.braid.internal.node.topology;

import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import java.util.NavigableSet;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Linux's way to write a set of CPUs, as in {@code 0-3,8}. */
public final class CpuList {
    /** The most that Linux can be built for. */
    public static final int MAX_CPUS = 8192;

    private static final Pattern RANGE = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");

    private CpuList() {}

    public static String format(Collection<Integer> cpus) {
        BitSet set = new BitSet();
        cpus.forEach(set::set);
        StringJoiner text = new StringJoiner(",");
        for (int first = set.nextSetBit(0); first >= 0; first = set.nextSetBit(set.nextClearBit(first))) {
            int last = set.nextClearBit(first) - 1;
            text.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return text.toString();
    }

    static NavigableSet<Integer> parse(String text) throws IOException {
        NavigableSet<Integer> cpus = new TreeSet<>();
        for (String part : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            Matcher range = RANGE.matcher(part);
            int first = range.matches() ? Integer.parseInt(range.group(1)) : MAX_CPUS;
            int last = range.matches() && range.group(2) != null ? Integer.parseInt(range.group(2)) : first;
            if (last >= MAX_CPUS || first > last) {
                throw new IOException("'" + text + "' is no list of CPUs");
            }
            IntStream.rangeClosed(first, last).forEach(cpus::add);
        }
        return cpus;
    }
}
