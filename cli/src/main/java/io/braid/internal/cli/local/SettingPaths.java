package io.braid.internal.cli.local;

import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Makes the files that settings name independent of the working folder. */
final class SettingPaths {
    private static final Set<String> FILES = Set.of("tls.certificate", "tls.key", "tls.authority");
    private static final Set<String> SECRETS = Set.of("auth.secret", "auth.admin-password");
    private static final String IN_FILE = "file:";

    private SettingPaths() {}

    /** {@code settings} have been checked. */
    static Map<String, String> absolute(Map<String, String> settings) {
        Map<String, String> changed = new TreeMap<>(settings);
        changed.replaceAll((key, value) -> {
            if (SECRETS.contains(key) && value.startsWith(IN_FILE)) {
                return IN_FILE + absolute(value.substring(IN_FILE.length()));
            }
            return FILES.contains(key) ? absolute(value) : value;
        });
        return changed;
    }

    /** The node expands a tilde. Links stay, since a renewal may point them elsewhere. */
    private static String absolute(String file) {
        return file.startsWith("~/") ? file : Path.of(file).toAbsolutePath().toString();
    }
}
