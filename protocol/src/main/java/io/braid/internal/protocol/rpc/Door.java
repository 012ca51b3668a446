package io.braid.internal.protocol.rpc;

import io.braid.internal.protocol.access.Logins;
import io.braid.internal.protocol.access.User;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Socket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The clients of one loop, in either protocol. It counts them and the memory that they pin, and sends away those that
 * keep others waiting. Time is counted in its own rounds, so a pause of the process is held against nobody.
 */
public final class Door {
    static final int ROUND_MILLIS = 500;

    private static final System.Logger LOG = System.getLogger(Door.class.getName());

    /** Past this the oldest makes room, so silent callers can keep nobody out. */
    private static final int MAX_STRANGERS = 1024;

    /** Twice what clients gather for a request by default. */
    private static final int HUGE_FRAME_BYTES = 2 << 20;

    private static final int MAX_LINES = 5;
    private static final int LINES_EVERY_ROUNDS = 10;

    private static final Failure CROWDED_OUT =
            ErrorCode.UNREACHABLE.because("Too many callers have connected without saying who they are.");
    private static final Failure LAGGING =
            ErrorCode.DISCONNECTED.because("It is too slow in reading its answers, and others need their memory.");
    private static final Failure DAWDLING =
            ErrorCode.DISCONNECTED.because("A frame was cut off: it comes too slowly, and others need its memory.");
    private static final Failure GREEDY = ErrorCode.DISCONNECTED.because(
            "The node's connections pin more memory than it has for them, and this one is among those with most.");

    private final Loop loop;
    private final DoorLimits limits;
    private final RequestBudget budget;

    /** Frames that may well stop short take turns apart, so that they keep no working producer waiting. */
    private final RequestBudget firstFrames;

    private final RequestBudget hugeFrames;
    private final AtomicInteger nodeClients;
    private final @Nullable Logins logins;
    private final Set<Visitor> strangers = new LinkedHashSet<>();
    private final Set<Visitor> clients = new LinkedHashSet<>();
    private Steering steering = Steering.NONE;
    private long strayBytes;

    /** The most that was tolerable of any connection at the last count. */
    private long toleratedBytes;

    private boolean roundScheduled;
    private boolean shedding;
    private int rounds;
    private int lines;
    private volatile long hangUps;

    /**
     * @param nodeClients shared by all doors of a node
     * @param logins null when anyone may come in
     */
    public Door(Loop loop, DoorLimits limits, AtomicInteger nodeClients, @Nullable Logins logins) {
        this.loop = loop;
        this.limits = limits;
        this.budget = new RequestBudget(limits.requestBytes());
        this.firstFrames = new RequestBudget(limits.requestBytes() / 2);
        this.hugeFrames = new RequestBudget(limits.requestBytes() / 2);
        this.nodeClients = nodeClients;
        this.logins = logins;
    }

    /** For a server that lets anyone in. */
    public static Door open(Loop loop, long requestBytes) {
        return new Door(loop, DoorLimits.ample(requestBytes), new AtomicInteger(), null);
    }

    /** Must come before the first connection. */
    public void steerBy(Steering rules) {
        steering = rules;
    }

    Steering steering() {
        return steering;
    }

    public Loop loop() {
        return loop;
    }

    /** Of the requests that are arriving or unanswered. Any thread may ask. */
    public long requestBytes() {
        return budget.usedBytes() + firstFrames.usedBytes() + hugeFrames.usedBytes();
    }

    RequestBudget budget() {
        return budget;
    }

    /** Where a frame counts while it arrives. It is {@code familiar} if its client has sent one like it. */
    RequestBudget budgetForArrival(int frameBytes, boolean familiar) {
        if (frameBytes > HUGE_FRAME_BYTES) {
            return hugeFrames;
        }
        return familiar ? budget : firstFrames;
    }

    public @Nullable Logins logins() {
        return logins;
    }

    /** Any thread may ask. */
    public long hangUps() {
        return hangUps;
    }

    /** Notes why a connection was ended. Writing a line blocks, so a flood of them is only counted. */
    public void onHangUp(Socket socket, String reason) {
        hangUps = hangUps() + 1;
        if (lines++ < MAX_LINES) {
            LOG.log(System.Logger.Level.INFO, "Hung up on {0}. {1}", socket, reason.replaceAll("\\p{Cc}", "?"));
        }
        scheduleRound();
    }

    void enter(Visitor stranger) {
        if (strangers.size() >= MAX_STRANGERS) {
            strangers.iterator().next().hangUp(CROWDED_OUT);
        }
        strangers.add(stranger);
        scheduleRound();
    }

    /** Returns why the node has no room for it, or null. */
    @Nullable
    Failure admit(Visitor visitor, User user) {
        if (user != User.NODE && nodeClients.get() >= limits.connections()) {
            return ErrorCode.UNREACHABLE.because("The node has " + limits.connections()
                    + " connections from clients, which is its limit. Close some, or raise max-connections.");
        }
        if (!user.isBuiltIn() && 2L * user.connections().get() >= limits.connections()) {
            return ErrorCode.UNREACHABLE.because("The user '" + user.name() + "' has half of the node's "
                    + limits.connections() + " connections. Close some, or raise max-connections.");
        }
        adopt(visitor, user);
        return null;
    }

    /** Asks for no room, as for a client that comes from another door. */
    void adopt(Visitor visitor, User user) {
        strangers.remove(visitor);
        clients.add(visitor);
        nodeClients.incrementAndGet();
        user.connections().incrementAndGet();
    }

    /** It has closed, or is a node. */
    void forget(Visitor visitor) {
        strangers.remove(visitor);
        if (clients.remove(visitor)) {
            nodeClients.decrementAndGet();
            visitor.user().connections().decrementAndGet();
        }
    }

    void addStray(long bytes) {
        strayBytes += bytes;
        if (bytes > 0 && !shedding && strayBytes - toleratedBytes > limits.strayBytes()) {
            shedding = true;
            shedStray();
            shedding = false;
        }
    }

    /** One large answer, such as a listing of all topics, is no reason to end a connection. */
    private void shedStray() {
        clients.forEach(Visitor::recount);
        toleratedBytes =
                clients.stream().mapToLong(Visitor::tolerableBytes).max().orElse(0);
        if (strayBytes - toleratedBytes > limits.strayBytes()) {
            toleratedBytes = 0;
            shed(Visitor::strayBytes, limits.strayBytes() * 3 / 4, GREEDY);
        }
    }

    private void scheduleRound() {
        if (!roundScheduled) {
            roundScheduled = true;
            loop.schedule(TimeUnit.MILLISECONDS.toNanos(ROUND_MILLIS), this::round);
        }
    }

    private void round() {
        roundScheduled = false;
        toleratedBytes = 0;
        List.copyOf(strangers).forEach(Visitor::inspect);
        List.copyOf(clients).forEach(Visitor::inspect);
        shed(Visitor::laggingBytes, limits.laggingBytes(), LAGGING);
        for (RequestBudget each : List.of(budget, firstFrames, hugeFrames)) {
            if (each.isKeepingAnyWaiting()) {
                shed(client -> client.dawdlingBytes(each), each.limitBytes() / 2, DAWDLING);
            }
        }
        if (++rounds % LINES_EVERY_ROUNDS == 0) {
            if (lines > MAX_LINES) {
                LOG.log(System.Logger.Level.INFO, "Hung up on {0} more connections.", lines - MAX_LINES);
            }
            lines = 0;
        }
        if (lines > 0 || !strangers.isEmpty() || !clients.isEmpty()) {
            scheduleRound();
        }
    }

    /** Sends away the clients that have most, until the others have no more than {@code allowedBytes} together. */
    private void shed(ToLongFunction<Visitor> bytes, long allowedBytes, Failure reason) {
        long total = clients.stream().mapToLong(bytes).sum();
        if (total <= allowedBytes) {
            return;
        }
        List<Visitor> doomed = new ArrayList<>();
        for (Visitor client : clients.stream()
                .sorted(Comparator.comparingLong(bytes).reversed())
                .toList()) {
            if (total > allowedBytes) {
                total -= bytes.applyAsLong(client);
                doomed.add(client);
            }
        }
        doomed.forEach(client -> client.hangUp(reason));
    }
}
