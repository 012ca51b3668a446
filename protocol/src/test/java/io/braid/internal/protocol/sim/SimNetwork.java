package io.braid.internal.protocol.sim;

import io.braid.internal.protocol.rpc.Door;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.ServerConnection;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Simulated TCP: bytes keep their order, and are delayed, split, held by a partition, or cut off. */
public final class SimNetwork {
    private record Port(SimLoop loop, Function<Socket, Socket.Listener> acceptor) {}

    private record Route(String from, String to) {}

    private final Simulator simulator;
    private final Map<Address, List<Port>> ports = new HashMap<>();
    private final Set<Route> blocked = new HashSet<>();
    private final Set<SimSocket> sockets = new LinkedHashSet<>();
    private long maxDelayNanos = 300_000;

    SimNetwork(Simulator simulator) {
        this.simulator = simulator;
    }

    /** Several loops may listen on one address; each connection goes to one of them. */
    public void listen(SimLoop loop, Address address, Function<Socket, Socket.Listener> acceptor) {
        ports.computeIfAbsent(address, key -> new ArrayList<>()).add(new Port(loop, acceptor));
    }

    /** Answers every caller at {@code address} with {@code endpoint}. */
    public void serve(SimLoop loop, Address address, Endpoint endpoint) {
        Door door = Door.open(loop, 64 << 20);
        listen(loop, address, socket -> new ServerConnection(door, socket, new OpenServer(endpoint)));
    }

    public void setMaxDelay(Duration delay) {
        maxDelayNanos = delay.toNanos();
    }

    /** Holds back everything from one host to another, in that direction only, until {@link #heal}. */
    public void block(String from, String to) {
        blocked.add(new Route(from, to));
    }

    public void unblock(String from, String to) {
        blocked.remove(new Route(from, to));
        List.copyOf(sockets).forEach(SimSocket::transmit);
    }

    public void heal() {
        blocked.clear();
        List.copyOf(sockets).forEach(SimSocket::transmit);
    }

    /** Breaks each connection with the given probability, losing what is on its way. */
    public void breakConnections(double probability) {
        for (SimSocket socket : List.copyOf(sockets)) {
            if (socket.isCaller() && simulator.random().nextDouble() < probability) {
                socket.reset();
            }
        }
    }

    Socket connect(SimLoop loop, Address address, Socket.Listener listener) {
        SimSocket caller = new SimSocket(this, simulator, loop, true);
        caller.listen(listener);
        sockets.add(caller);
        simulator.after(delayNanos(), () -> {
            List<Port> listening = ports.getOrDefault(address, List.of());
            if (listening.isEmpty()) {
                caller.refuse();
                return;
            }
            Port port = listening.get(simulator.random().nextInt(listening.size()));
            SimSocket accepted = new SimSocket(this, simulator, port.loop, false);
            sockets.add(accepted);
            port.loop.execute(() -> accepted.listen(port.acceptor.apply(accepted)));
            accepted.join(caller);
            caller.join(accepted);
        });
        return caller;
    }

    void onKilled(SimProcess process) {
        ports.values().forEach(listening -> listening.removeIf(port -> port.loop.process() == process));
        for (SimSocket socket : List.copyOf(sockets)) {
            if (socket.loop().process() == process) {
                socket.abandon();
            }
        }
    }

    boolean isBlocked(SimLoop from, SimLoop to) {
        return !blocked.isEmpty()
                && blocked.contains(
                        new Route(from.process().host(), to.process().host()));
    }

    long delayNanos() {
        return 10_000 + simulator.random().nextLong(maxDelayNanos);
    }

    void forget(SimSocket socket) {
        sockets.remove(socket);
    }
}
