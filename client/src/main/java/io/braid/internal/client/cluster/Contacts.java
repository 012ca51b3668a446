package io.braid.internal.client.cluster;

import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The addresses that can pass a request on to the coordinator, and the choice among them. Owned by the loop. */
final class Contacts {
    private static final long SILENCE_REMEMBERED_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final Loop loop;
    private final List<Address> servers;
    private final Map<Integer, NodeAddress> nodes = new TreeMap<>();

    /** When each address was last found silent, the longest ago first. */
    private final Map<Address, Long> silent = new LinkedHashMap<>();

    private Address contact;

    Contacts(Loop loop, Address contact, List<Address> servers) {
        this.loop = loop;
        this.contact = contact;
        this.servers = servers;
    }

    void learn(NodeAddress node) {
        nodes.put(node.nodeId(), node);
    }

    @Nullable
    NodeAddress node(int nodeId) {
        return nodes.get(nodeId);
    }

    /** Whom to ask now. That is a silent node only when all are. */
    Address choose() {
        silent.values().removeIf(sinceNanos -> loop.nanoTime() - sinceNanos > SILENCE_REMEMBERED_NANOS);
        if (silent.containsKey(contact)) {
            moveOn();
        }
        return contact;
    }

    void onServed(Address address) {
        silent.remove(address);
        contact = address;
    }

    /** The node is there, but cannot reach a leader. Another may. */
    void onUnable(Address address) {
        silent.remove(address);
        if (address.equals(contact)) {
            moveOn();
        }
    }

    void onSilent(Address address) {
        silent.remove(address);
        silent.put(address, loop.nanoTime());
    }

    private void moveOn() {
        List<Address> known = Stream.concat(
                        servers.stream(), nodes.values().stream().map(NodeAddress::address))
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.rotate(known, -known.indexOf(contact) - 1);
        contact = known.stream()
                .filter(address -> !silent.containsKey(address))
                .findFirst()
                .orElseGet(() -> silent.keySet().iterator().next());
    }
}
