package io.braid.internal.coordinator;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which nodes may fail together. One that names no rack is alone in its own. */
final class Racks {
    private Racks() {}

    static boolean isShared(Node node, List<Node> others) {
        String rack = node.registration.rack();
        return !rack.isEmpty()
                && others.stream().anyMatch(other -> other.registration.rack().equals(rack));
    }

    static int count(List<Node> nodes) {
        Set<String> seen = new HashSet<>();
        int racks = 0;
        for (Node node : nodes) {
            if (node.registration.rack().isEmpty() || seen.add(node.registration.rack())) {
                racks++;
            }
        }
        return racks;
    }
}
