package io.braid.internal.bench.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Child processes and their data folder. Closing the group, or the JVM's exit, ends the one and deletes the other. */
public final class ProcessGroup implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final long POLL_MILLIS = 100;
    private static final long EXIT_SECONDS = 15;

    private final String name;
    private final Path dataFolder;
    private final Path logFolder;
    private final Thread exitHook = new Thread(this::destroy, "bench-cleanup");
    private final List<ProcessHandle> members = new ArrayList<>();
    private final Map<String, Process> watched = new LinkedHashMap<>();
    private final Set<ProcessHandle> paused = new HashSet<>();
    private boolean keepsData;
    private boolean destroyed;

    public ProcessGroup(String name, Path workFolder) throws IOException {
        this.name = name;
        logFolder = Files.createDirectories(workFolder.resolve("logs"));
        dataFolder = Files.createTempDirectory(workFolder, name + "-data-");
        Runtime.getRuntime().addShutdownHook(exitHook);
    }

    /** A command that runs this JVM's {@code java}. */
    public static List<String> java(List<String> options, String classPath, String... mainClassAndArguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-cp", classPath));
        command.addAll(List.of(mainClassAndArguments));
        return command;
    }

    public Path dataFolder() {
        return dataFolder;
    }

    /** Where a member's output goes. It stays after the group has closed. */
    public Path log(String member) {
        return logFolder.resolve(name + "-" + member + ".log");
    }

    public synchronized Process start(String member, List<String> command) throws IOException {
        Process process = launch(command, Redirect.to(log(member).toFile()));
        watched.put(member, process);
        return process;
    }

    /** Starts a member whose exit is the caller's business. */
    synchronized Process launch(List<String> command, Redirect output) throws IOException {
        if (destroyed) {
            throw new IOException("The benchmark is stopping.");
        }
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // A setting left in the caller's shell would change the result without showing in it.
        builder.environment().keySet().removeIf(key -> key.startsWith("BRAID_"));
        Process process = builder.redirectOutput(output).start();
        members.add(process.toHandle());
        return process;
    }

    synchronized void pause(ProcessHandle member) throws IOException {
        paused.add(member);
        signal("STOP", member);
    }

    synchronized void resume(ProcessHandle member) throws IOException {
        paused.remove(member);
        signal("CONT", member);
    }

    /** Leaves the data folder in place when the group closes. */
    public synchronized void keepData() {
        keepsData = true;
    }

    public static void deleteFolder(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    /** Takes in a member's child, which must end even if its parent has gone first. */
    synchronized void adopt(ProcessHandle process) {
        members.add(process);
    }

    /** Polls until the condition holds, and gives up at once when a member fails. */
    public void await(String what, Callable<Boolean> condition) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        while (!holds(what, condition)) {
            requireNoFailure();
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new IOException("Waited %d s for %s; see %s.".formatted(PATIENCE.toSeconds(), what, logFolder));
            }
            Thread.sleep(POLL_MILLIS);
        }
        requireNoFailure();
    }

    /** Waits for the member to print a whole line with this start, and returns it. */
    public String awaitLine(String member, String start) throws IOException, InterruptedException {
        await(
                "%s %s to start".formatted(name, member),
                () -> findLine(member, start).isPresent());
        return findLine(member, start).orElseThrow();
    }

    @Override
    public void close() {
        destroy();
        try {
            Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            // The hook has started, and finds nothing left to do.
        }
    }

    private Optional<String> findLine(String member, String start) throws IOException {
        String output = Files.readString(log(member), StandardCharsets.ISO_8859_1);
        return output.substring(0, output.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.startsWith(start))
                .findFirst();
    }

    private static boolean holds(String what, Callable<Boolean> condition) throws IOException, InterruptedException {
        try {
            return condition.call();
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            throw new IOException("Failed while waiting for %s: %s".formatted(what, e), e);
        }
    }

    public synchronized void requireNoFailure() throws IOException {
        if (destroyed) {
            throw new IOException("The benchmark is stopping.");
        }
        for (Map.Entry<String, Process> member : watched.entrySet()) {
            Process process = member.getValue();
            if (!process.isAlive() && process.exitValue() != 0) {
                throw new IOException("%s %s exited with status %d; see %s.%s"
                        .formatted(
                                name,
                                member.getKey(),
                                process.exitValue(),
                                log(member.getKey()),
                                errorOf(member.getKey())));
            }
        }
    }

    /** The {@code braid} command's own words for its failure. */
    private String errorOf(String member) throws IOException {
        return findLine(member, "Error: ").map(line -> " " + line).orElse("");
    }

    private static void signal(String signal, ProcessHandle member) throws IOException {
        // The shell's own kill, since small systems have no program of that name.
        String command = "kill -s " + signal + " " + member.pid();
        if (!member.isAlive()
                || new ProcessBuilder("sh", "-c", command)
                                .start()
                                .onExit()
                                .join()
                                .exitValue()
                        != 0) {
            throw new IOException("Could not send SIG" + signal + " to process " + member.pid() + ".");
        }
    }

    private synchronized void destroy() {
        if (destroyed) {
            return;
        }
        destroyed = true;
        for (ProcessHandle member : List.copyOf(paused)) {
            try {
                resume(member);
            } catch (IOException e) {
                // SIGKILL ends a stopped process too.
            }
        }
        List<ProcessHandle> all = members.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(member -> Stream.concat(member.descendants(), Stream.of(member)))
                .distinct()
                .toList();
        // The data is about to be deleted, so an orderly stop would only take time.
        all.forEach(ProcessHandle::destroyForcibly);
        // An orphan that nobody reaps never counts as having exited.
        CompletableFuture.allOf(all.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, EXIT_SECONDS, TimeUnit.SECONDS)
                .join();
        try {
            if (!keepsData) {
                deleteFolder(dataFolder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Could not delete " + dataFolder, e);
        }
    }
}
