package io.braid.internal.protocol.access;

import io.braid.internal.protocol.message.Grant;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some names, and all that begin with some prefixes. A test allocates nothing. */
public final class NameSet implements Predicate<String> {
    private static final NameSet EMPTY = new NameSet();

    private final NavigableSet<String> names = new TreeSet<>();

    /** None begins with another, so the only one that a name can begin with is the last that is not above it. */
    private final NavigableSet<String> prefixes = new TreeSet<>();

    private NameSet() {}

    static NameSet of(List<Grant> grants) {
        if (grants.isEmpty()) {
            return EMPTY;
        }
        NameSet set = new NameSet();
        grants.stream().sorted(Comparator.comparing(Grant::name)).forEachOrdered(grant -> {
            if (!set.covers(grant.name())) {
                (grant.prefix() ? set.prefixes : set.names).add(grant.name());
            }
        });
        return set;
    }

    @Override
    public boolean test(String name) {
        return covers(name) || names.contains(name);
    }

    /** Whether it has every name that begins so. */
    public boolean covers(String prefix) {
        String candidate = prefixes.floor(prefix);
        return candidate != null && prefix.startsWith(candidate);
    }

    public boolean isEmpty() {
        return names.isEmpty() && prefixes.isEmpty();
    }

    /** The least name that it has above {@code name}, which it must not have. Null when there is none. */
    public @Nullable String firstAbove(String name) {
        return Stream.of(names, prefixes)
                .flatMap(each -> Stream.ofNullable(each.higher(name)))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
