package io.braid.internal.cli.local;

import io.braid.internal.cli.node.NodeCommand;
import io.braid.internal.cli.node.NodeJvm;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.settings.NodeSettings;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A child that runs {@code braid node}. Its output goes straight to its log, so it does not depend on its parent. */
final class NodeProcess {
    private static final String MAIN_CLASS = "io.braid.internal.cli.Main";
    private static final int MAX_LOG_READ_BYTES = 1 << 20;
    private static final int LAST_LINES_SHOWN = 3;

    private final int id;
    private final List<String> command;
    private final Path log;
    private final long logStart;
    private final Process process;
    private boolean ready;

    /** @param settings all of the node's, so that its command starts it again from any folder and environment */
    NodeProcess(Map<String, String> settings, Path log, Map<String, String> environment) throws IOException {
        NodeSettings checked = NodeSettings.from(settings);
        id = checked.nodeId();
        command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(NodeJvm.flags(checked, environment));
        command.addAll(List.of("-cp", absoluteClassPath(), MAIN_CLASS, "node"));
        settings.forEach((key, value) -> command.addAll(List.of("--set", key + "=" + value)));
        this.log = log;
        logStart = Files.exists(log) ? Files.size(log) : 0;
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment()
                .keySet()
                .removeIf(name -> name.startsWith("BRAID_") && !settings.containsValue("env:" + name));
        process = builder.start();
        process.getOutputStream().close();
    }

    int id() {
        return id;
    }

    long pid() {
        return process.pid();
    }

    List<String> command() {
        return command;
    }

    Process process() {
        return process;
    }

    boolean isReady() {
        ready = ready || newestLines().stream().anyMatch(line -> line.startsWith(NodeCommand.READY));
        return ready;
    }

    /** Why the process has ended: its own sentence if it left one. */
    String lastWords() {
        List<String> lines = newestLines();
        String where = " Its log is " + log + ".";
        for (int i = lines.size() - 1; i >= 0; i--) {
            if (lines.get(i).startsWith(Terminal.ERROR_PREFIX)) {
                return lines.get(i).substring(Terminal.ERROR_PREFIX.length()) + where;
            }
        }
        String exit = "It exited with code " + process.exitValue() + "." + where;
        List<String> last = lines.subList(Math.max(0, lines.size() - LAST_LINES_SHOWN), lines.size());
        return ready || last.isEmpty() ? exit : exit + " It ends:\n  " + String.join("\n  ", last);
    }

    /** The end of what this process has written. Earlier runs are further up in the same file. */
    private List<String> newestLines() {
        try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
            long end = file.length();
            long start = Math.max(Math.min(logStart, end), end - MAX_LOG_READ_BYTES);
            byte[] bytes = new byte[(int) (end - start)];
            file.seek(start);
            file.readFully(bytes);
            return new String(bytes, StandardCharsets.UTF_8).lines().toList();
        } catch (IOException e) {
            return List.of(Terminal.ERROR_PREFIX + "Its output cannot be read: " + e.getMessage() + ".");
        }
    }

    private static String absoluteClassPath() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
