package io.braid.internal.node.access;

import io.braid.internal.protocol.message.ResolveNames;
import java.util.EnumMap;
import java.util.Map;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** What one core remembers of the names behind ids, so that permissions are checked without the coordinator. */
public final class Names {
    private final int limit;
    private final Map<ResolveNames.Kind, Long2ObjectHashMap<String>> known = new EnumMap<>(ResolveNames.Kind.class);

    /** Past {@code limit} of one kind, it forgets those and starts again. */
    public Names(int limit) {
        this.limit = limit;
    }

    @Nullable
    String find(ResolveNames.Kind kind, long id) {
        Long2ObjectHashMap<String> names = known.get(kind);
        return names == null ? null : names.get(id);
    }

    void put(ResolveNames.Kind kind, long id, String name) {
        Long2ObjectHashMap<String> names = known.computeIfAbsent(kind, key -> new Long2ObjectHashMap<>());
        if (names.size() >= limit) {
            names.clear();
        }
        names.put(id, name);
    }
}
