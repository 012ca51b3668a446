package io.braid.internal.node;

import io.braid.internal.backup.Backup;
import io.braid.internal.backup.FileDisk;
import io.braid.internal.coordinator.RaftGuard;
import io.braid.internal.node.access.Roll;
import io.braid.internal.node.metrics.NodeRegistry;
import io.braid.internal.node.placement.Placement;
import io.braid.internal.node.settings.Listener;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.netty.NettyListener;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Credentials;
import io.braid.internal.protocol.tls.Tls;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running node: real threads, sockets and files around its {@link Roles}.
 *
 * <p>One thread leads it through its whole life, from joining to closing, so those steps never race. A fault on any
 * other thread stops the node: its state can no longer be trusted, and its logs can be recovered.
 */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final int LEAVE_SECONDS = 4;
    private static final int POLL_MILLIS = 50;
    private static final int POLL_WHILE_JOINING_MILLIS = 500;

    private final NodeSettings settings;
    private final NodePlan plan;
    private final DataDirectory directory;
    private final Credentials credentials;
    private final @Nullable Roll roll;
    private final Threads threads;
    private final PrometheusMeterRegistry meters = NodeRegistry.create();
    private final Reception reception;
    private final CompletableFuture<Void> registered = new CompletableFuture<>();
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    /** What has been started, the last first. */
    private final ArrayDeque<AutoCloseable> started = new ArrayDeque<>();

    private @Nullable Backup backup;
    private @Nullable LocalVoter voter;
    private volatile @Nullable Roles roles;
    private volatile boolean leaving;

    private Node(NodeSettings settings, DataDirectory directory) {
        this.settings = settings;
        this.plan = NodePlan.of(settings);
        this.directory = directory;
        this.credentials = settings.security().credentials();
        this.roll = credentials.login() == null ? null : new Roll(settings.security());
        this.threads = new Threads(plan.nodeId(), settings.cores(), credentials, this::fail);
        Placement placement = Placement.start(
                Path.of("/"), settings.pinsCores(), settings.adaptsPlacement(), threads.coreLoops(), meters);
        this.reception =
                new Reception(threads.coreLoops(), directory::identity, plan, roll, placement.adaptation(), meters);
        placement.follow(reception.crossings(), threads.placer(), meters);
    }

    /** Returns once the node holds its folder and its port. Throws {@link NodeException} when it cannot have them. */
    public static Node start(NodeSettings settings) {
        Node node;
        try {
            node = new Node(settings, DataDirectory.open(settings.dataDirectory(), settings.nodeId()));
        } catch (IOException e) {
            throw new NodeException(
                    "Cannot use " + settings.dataDirectory() + " as the data folder: " + describe(e)
                            + ". Set data.dir to a folder that this user can write.",
                    e);
        }
        node.listen();
        new Thread(node::live, "braid-" + settings.nodeId() + "-main").start();
        return node;
    }

    /**
     * Completes when the node has joined its cluster, and votes if it is a coordinator. Fails when it stops before
     * that.
     */
    public CompletableFuture<Void> ready() {
        return ready;
    }

    /** Completes when all is closed: with a {@link NodeException} when the node stopped by itself. */
    public CompletableFuture<Void> stopped() {
        return stopped;
    }

    /** Hands the node's logs over to others if there are any, and then {@link #stop stops} it. */
    @Override
    public void close() {
        leaving = true;
        Roles running = roles;
        if (running != null && !stopping.isDone()) {
            CompletableFuture<Boolean> left = stopping.handle((done, failure) -> false);
            running.leave(() -> left.complete(true));
            left.completeOnTimeout(false, LEAVE_SECONDS, TimeUnit.SECONDS).join();
        }
        stop();
    }

    /** Stops at once, as when the whole cluster does, and returns when what the node confirmed is synced. */
    public void stop() {
        stopping.complete(null);
        stopped.handle((done, failure) -> true).join();
    }

    private static String describe(IOException e) {
        return e instanceof FileSystemException file && file.getReason() == null
                ? e.getClass()
                        .getSimpleName()
                        .replace("Exception", "")
                        .replaceAll("(?<=.)[A-Z]", " $0")
                        .toLowerCase(Locale.ROOT)
                : String.valueOf(e.getMessage());
    }

    private void listen() {
        List<NettyLoop> cores = threads.coreLoops();
        Tls tls = credentials.tls();
        if (tls != null) {
            Tls.keepHandshakeThreads();
            started.push(tls.keepFresh()::run);
        }
        if (roll != null) {
            started.push(roll);
        }
        for (Listener listener : settings.listeners()) {
            NettyListener.Acceptor acceptor = listener.speaksKafka()
                    ? (core, socket) -> reception.acceptKafka(core, socket, listener.name())
                    : (core, socket) -> reception.accept(core, socket, listener.name());
            listen(listener.key(), listener.bound(), address -> new NettyListener(address, cores, tls, acceptor));
        }
        settings.httpListen()
                .ifPresent(http -> listen(
                        "http.listen",
                        http,
                        address -> new Web(settings, address, credentials, roll, meters, cores, new Vitals())));
    }

    private void listen(String setting, Address address, Binding binding) {
        try {
            started.push(binding.bind(address));
        } catch (IOException e) {
            closeAll();
            boolean inUse =
                    e instanceof BindException && String.valueOf(e.getMessage()).contains("in use");
            throw new NodeException(
                    "Cannot listen on " + address + ": "
                            + (inUse
                                    ? "the port is in use. Stop what is using it, or set " + setting
                                            + " to another port."
                                    : e.getMessage() + ". Set " + setting + " to an address of this machine."),
                    e);
        }
    }

    private void live() {
        try (VoterPoll voters = new VoterPoll(threads.control(), plan)) {
            if (settings.httpListen().isPresent()) {
                started.push(NodeRegistry.addJvm(meters));
            }
            boolean speaksKafka = settings.listeners().stream().anyMatch(Listener::speaksKafka);
            if (!directory.identity().clusterId().isEmpty()) {
                // A node that returns gets its logs back at once, and is never idle.
                Preloader.run(speaksKafka);
            }
            join(voters);
            Preloader.run(speaksKafka);
        } catch (IOException e) {
            fail(new NodeException("Node " + plan.nodeId() + " cannot start: " + describe(e), e));
        } catch (RuntimeException | Error e) {
            fail(e instanceof CompletionException && e.getCause() != null ? e.getCause() : e);
        }
        Throwable failure = stopping.handle((done, fault) -> fault).join();
        closeAll();
        ready.completeExceptionally(failure != null ? failure : new NodeException("The node was closed."));
        if (failure != null) {
            stopped.completeExceptionally(failure);
        }
        stopped.complete(null);
    }

    /** Goes on asking after the roles have started: a node with another cluster's folder would wait for ever. */
    private void join(VoterPoll voters) throws IOException {
        boolean running = false;
        while (!ready.isDone() && !stopping.isDone()) {
            Formation.Step step = Formation.next(
                    directory.identity(),
                    plan.voterIds(),
                    voters.ask(),
                    () -> UUID.randomUUID().toString());
            if (step instanceof Formation.Refuse refuse) {
                throw directory.refusal(refuse.fault());
            } else if (step instanceof Formation.Adopt adopt) {
                directory.store(directory.identity().inCluster(adopt.clusterId()));
                continue;
            } else if (step instanceof Formation.Rejoin rejoin) {
                directory.store(
                        directory.identity().inCluster(rejoin.clusterId()).rejoining());
                continue;
            } else if (step instanceof Formation.Proceed && !running) {
                startRoles();
                running = true;
            }
            if (running && (voter == null || voter.rejoin())) {
                registered.thenRun(() -> ready.complete(null));
            }
            stopping.handle((done, fault) -> true)
                    .completeOnTimeout(false, running ? POLL_WHILE_JOINING_MILLIS : POLL_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    private void startRoles() throws IOException {
        Roles.LocalCoordinator coordinator = plan.has(Role.COORDINATOR) ? startCoordinator() : null;
        if (plan.has(Role.BACKUP)) {
            FileDisk disk = new FileDisk(directory.create(directory.replicas()));
            backup = Backup.open(plan.backup(), disk, threads.newBackupThreads(), meters);
        }
        Identity identity = directory.identity();
        Roles assembled =
                new Roles(plan, identity, threads.cores(), threads.control(), coordinator, backup, roll, meters);
        roles = assembled;
        started.push(assembled::closeBroker);
        reception.open(assembled);
        assembled.start(
                () -> {
                    LOG.info(
                            "Node {} at {} has joined cluster {}.",
                            plan.nodeId(),
                            plan.advertise(),
                            identity.clusterId());
                    registered.complete(null);
                },
                reason -> fail(new NodeException(reason)));
    }

    private Roles.LocalCoordinator startCoordinator() throws IOException {
        LocalVoter created = new LocalVoter(
                settings,
                plan.voterIds(),
                new RaftGuard(credentials, roll),
                directory,
                threads.newCoordinatorStation(),
                this::fail);
        voter = created;
        started.push(created);
        return created.start();
    }

    private void fail(Throwable fault) {
        NodeException reason = fault instanceof NodeException known
                ? known
                : new NodeException("Node " + plan.nodeId() + " stopped after an internal fault: " + fault, fault);
        if (stopping.completeExceptionally(reason) && reason != fault) {
            LOG.error("Node {} is stopping.", plan.nodeId(), fault);
        }
    }

    private void closeAll() {
        started.add(threads::close);
        if (backup != null) {
            started.add(backup);
        }
        started.add(directory);
        for (AutoCloseable part : started) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("Node {} did not close cleanly: {}", plan.nodeId(), e.toString());
            }
        }
    }

    private interface Binding {
        AutoCloseable bind(Address address) throws IOException;
    }

    private final class Vitals implements Web.Vitals {
        @Override
        public @Nullable String obstacle() {
            Roles running = roles;
            if (leaving || stopping.isDone()) {
                return "The node is stopping.";
            }
            if (running == null || !ready.isDone()) {
                return "The node has not joined its cluster yet. It needs a majority of the coordinators for that.";
            }
            return running.isInTouch() ? null : "The node is out of touch with the coordinators.";
        }

        @Override
        public boolean isLeading() {
            Roles running = roles;
            return running != null && running.isLeading();
        }
    }
}
