package io.braid.internal.node.settings;

import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.runtime.Address;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values that are not plain quantities. Each throws an {@link IllegalArgumentException} fit for users. */
final class Parsers {
    static final int MAX_RACK_LENGTH = 64;

    private static final Pattern VOTER = Pattern.compile("(\\d{1,10})@((?:\\[[^]]+]|[^:@]+):\\d{1,5})(?::(\\d{1,5}))?");
    private static final Pattern WILDCARD = Pattern.compile("[0.:]+");

    private Parsers() {}

    static Set<Role> roles(String text) {
        Set<Role> roles = EnumSet.noneOf(Role.class);
        for (String name : text.split(",", -1)) {
            roles.add(Arrays.stream(Role.values())
                    .filter(role -> role.name().equalsIgnoreCase(name.strip()))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("'" + name.strip()
                            + "' is not a role. List any of broker, backup and coordinator, with commas between.")));
        }
        return Collections.unmodifiableSet(roles);
    }

    static boolean flag(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("'" + text + "' is not a flag. Write true or false.");
        }
        return Boolean.parseBoolean(text);
    }

    static String rack(String text) {
        if (text.length() > MAX_RACK_LENGTH || text.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("Use a name of up to " + MAX_RACK_LENGTH + " printable characters.");
        }
        return text;
    }

    static Path folder(String text) {
        return path(text, "folder");
    }

    static Path file(String text) {
        return path(text, "file");
    }

    /** The text is not repeated, since it may be the secret itself. */
    static String secretPlace(String text) {
        if (!text.matches("file:.+|env:\\w+")) {
            throw new IllegalArgumentException(
                    "It says where a secret is kept, and never holds one. Write file:PATH or env:NAME.");
        }
        return text;
    }

    static List<String> hosts(String text) {
        List<String> hosts =
                Arrays.stream(text.split(",", -1)).map(String::strip).toList();
        if (!hosts.stream().allMatch(host -> host.matches("[A-Za-z0-9._-]+"))) {
            throw new IllegalArgumentException("Write host names without ports, with commas between them.");
        }
        return hosts;
    }

    /** No shell expands a tilde inside a file or after {@code KEY=}, and nobody wants a folder of that name. */
    private static Path path(String text, String what) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("It is empty. Name a " + what + ".");
        }
        try {
            boolean home = text.equals("~") || text.startsWith("~/");
            return Path.of(home ? System.getProperty("user.home") + text.substring(1) : text);
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("'" + text + "' is not a path: " + e.getReason() + ".", e);
        }
    }

    static Address address(String text) {
        Address address = Address.parse(text);
        if (address.port() == 0) {
            throw new IllegalArgumentException("Others could not find port 0. Use a port from 1 to 65535.");
        }
        return address;
    }

    static Optional<Address> addressOrNone(String text) {
        return text.equalsIgnoreCase("none") ? Optional.empty() : Optional.of(address(text));
    }

    static Address reachableAddress(String text) {
        Address address = address(text);
        if (isWildcard(address)) {
            throw new IllegalArgumentException(
                    "Nobody can connect to the wildcard " + address + ". Use the machine's name or IP address.");
        }
        return address;
    }

    static boolean isWildcard(Address address) {
        return WILDCARD.matcher(address.host()).matches();
    }

    static List<Voter> voters(String text) {
        List<Voter> voters = Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .map(Parsers::voter)
                .toList();
        if (!Set.of(1, 3, 5).contains(voters.size())) {
            throw new IllegalArgumentException("It names " + voters.size() + " coordinators. Name 1, 3 or 5.");
        }
        Set<String> seen = new HashSet<>();
        for (Voter voter : voters) {
            for (String part :
                    List.of("id " + voter.nodeId(), "address " + voter.address(), "address " + voter.raftAddress())) {
                if (!seen.add(part)) {
                    throw new IllegalArgumentException(
                            "It uses the " + part + " twice. Give each coordinator its own id, port and Raft port.");
                }
            }
        }
        return voters;
    }

    private static Voter voter(String text) {
        Matcher form = VOTER.matcher(text);
        if (!form.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a coordinator. Write ID@HOST:PORT or"
                    + " ID@HOST:PORT:RAFT_PORT, such as 0@10.0.0.1:7400, with commas between them.");
        }
        Address address = reachableAddress(form.group(2));
        int raftPort =
                form.group(3) != null ? Integer.parseInt(form.group(3)) : address.port() + Voter.RAFT_PORT_OFFSET;
        if (raftPort < 1 || raftPort > 0xFFFF) {
            throw new IllegalArgumentException("The Raft port of " + text + " would be " + raftPort
                    + ". Give one from 1 to 65535, as in ID@HOST:PORT:RAFT_PORT.");
        }
        return new Voter(
                Settings.NODE_ID.parser().apply(form.group(1)), address, new Address(address.host(), raftPort));
    }
}
