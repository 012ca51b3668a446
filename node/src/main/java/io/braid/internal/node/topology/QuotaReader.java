package io.braid.internal.node.topology;

import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Finds the tightest CPU quota of this process's cgroup and those above it, in either version of cgroups. */
final class QuotaReader {
    private static final String CGROUPS = "sys/fs/cgroup";
    private static final Pattern MEMBERSHIP = Pattern.compile("(?m)^\\d+:(|(?:\\w+,)*cpu(?:,\\w+)*):(/.*)$");
    private static final Pattern QUOTA = Pattern.compile("([1-9]\\d{0,17}) ([1-9]\\d{0,17})");

    private QuotaReader() {}

    static OptionalDouble read(SystemFiles files) {
        DoubleStream.Builder quotas = DoubleStream.builder();
        Matcher membership = MEMBERSHIP.matcher(files.text("proc/self/cgroup").orElse(""));
        while (membership.find()) {
            // A container has its own cgroup mounted as the root, whatever path is named.
            for (String path = membership.group(2) + "/"; !path.isEmpty(); path = parentOf(path)) {
                Matcher quota = QUOTA.matcher(
                        membership.group(1).isEmpty()
                                ? files.text(CGROUPS + path + "cpu.max").orElse("")
                                : firstVersion(files, CGROUPS + "/cpu" + path));
                if (quota.matches()) {
                    quotas.add(Double.parseDouble(quota.group(1)) / Double.parseDouble(quota.group(2)));
                }
            }
        }
        return quotas.build().min();
    }

    private static String firstVersion(SystemFiles files, String folder) {
        return files.text(folder + "cpu.cfs_quota_us").orElse("") + " "
                + files.text(folder + "cpu.cfs_period_us").orElse("");
    }

    private static String parentOf(String folder) {
        return folder.substring(0, folder.lastIndexOf('/', folder.length() - 2) + 1);
    }
}
