package io.braid.internal.node.settings;

import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.runtime.Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a node's ports from its settings. */
final class Listeners {
    private final SettingsLoader given;
    private final List<Listener> all = new ArrayList<>();

    Listeners(SettingsLoader given) {
        this.given = given;
        Address bound = given.get(Settings.LISTEN);
        add(ListenerAddress.MAIN, Settings.LISTEN, Optional.of(bound), Settings.ADVERTISE, UnaryOperator.identity());
        add(ListenerAddress.EXTERNAL, Settings.EXTERNAL_LISTEN, Settings.EXTERNAL_ADVERTISE);
    }

    Listener main() {
        return all.get(0);
    }

    Optional<Address> http() {
        return given.find(Settings.HTTP_LISTEN)
                .orElseGet(() -> Optional.of(aboveMain(Settings.HTTP_LISTEN, NodeSettings.HTTP_PORT_OFFSET)));
    }

    /** All but that for HTTP, the main one first. Call it once. */
    List<Listener> withKafka(boolean broker) {
        Optional<Address> bound = given.find(Settings.KAFKA_LISTEN)
                .orElseGet(() -> broker
                        ? Optional.of(aboveMain(Settings.KAFKA_LISTEN, NodeSettings.KAFKA_PORT_OFFSET))
                        : Optional.empty());
        add(ListenerAddress.KAFKA, Settings.KAFKA_LISTEN, bound, Settings.KAFKA_ADVERTISE, this::withoutWildcard);
        add(ListenerAddress.KAFKA_EXTERNAL, Settings.KAFKA_EXTERNAL_LISTEN, Settings.KAFKA_EXTERNAL_ADVERTISE);
        if (!broker && all.stream().anyMatch(Listener::speaksKafka)) {
            throw given.wrong(
                    bound.isPresent() ? Settings.KAFKA_LISTEN : Settings.KAFKA_EXTERNAL_LISTEN,
                    "Only a broker takes Kafka's clients. Leave it out, or add broker to node.roles.");
        }
        return List.copyOf(all);
    }

    /** By the key of its setting, each address that is listened on. The Raft port has the host of the main one. */
    Map<String, Address> bound(Optional<Address> http) {
        Map<String, Address> ports = new LinkedHashMap<>();
        all.forEach(listener -> ports.put(listener.key(), listener.bound()));
        http.ifPresent(address -> ports.put(Settings.HTTP_LISTEN.key(), address));
        return ports;
    }

    Set<String> hosts(Optional<Address> http) {
        Optional<List<String>> named = given.find(SecurityKeys.HTTP_HOSTS);
        if (named.isPresent() && http.isEmpty()) {
            throw given.wrong(SecurityKeys.HTTP_HOSTS, "It has no effect with http.listen=none.");
        }
        Stream<Address> own = Stream.concat(all.stream().map(Listener::advertised), bound(http).values().stream());
        return Stream.of(
                        Stream.of("localhost"),
                        own.map(Address::host),
                        named.stream().flatMap(List::stream))
                .flatMap(Function.identity())
                .map(host -> host.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Where a port of this node is likely to be reached. */
    Address withoutWildcard(Address bound) {
        return Parsers.isWildcard(bound) ? new Address(main().advertised().host(), bound.port()) : bound;
    }

    private void add(String name, Setting<Address> listening, Setting<Address> advertising) {
        add(name, listening, given.find(listening), advertising, UnaryOperator.identity());
    }

    private void add(
            String name,
            Setting<?> listening,
            Optional<Address> bound,
            Setting<Address> advertising,
            UnaryOperator<Address> usual) {
        if (bound.isEmpty()) {
            if (given.find(advertising).isPresent()) {
                throw given.wrong(advertising, "Nothing listens there. Also set " + listening.key() + ".");
            }
            return;
        }
        Address advertised = given.find(advertising).orElseGet(() -> usual.apply(bound.get()));
        if (Parsers.isWildcard(advertised)) {
            throw given.wrong(
                    listening,
                    "Others cannot connect to the wildcard " + bound.get() + ". Also set " + advertising.key()
                            + " to the HOST:PORT at which they reach this node.");
        }
        all.add(new Listener(name, listening.key(), bound.get(), advertised));
    }

    private Address aboveMain(Setting<?> setting, int offset) {
        Address bound = main().bound();
        if (bound.port() + offset > 0xFFFF) {
            throw given.wrong(
                    setting, "There is no port " + offset + " above that of listen. Name one, or write none.");
        }
        return new Address(bound.host(), bound.port() + offset);
    }
}
