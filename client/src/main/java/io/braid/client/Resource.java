package io.braid.client;

import static java.util.Objects.requireNonNull;

/**
 * What a permission is about. It need not exist.
 *
 * @param prefix whether it stands for every name that begins with {@code name}, which may then be empty
 */
public record Resource(Kind kind, String name, boolean prefix) {
    public enum Kind {
        STREAM,
        CONSUMER_GROUP,
        TRANSACTIONAL_ID,
        CLUSTER
    }

    public Resource {
        requireNonNull(kind, "kind");
        requireNonNull(name, "name");
    }

    public static Resource stream(String name) {
        return new Resource(Kind.STREAM, name, false);
    }

    public static Resource streams(String prefix) {
        return new Resource(Kind.STREAM, prefix, true);
    }

    public static Resource consumerGroup(String name) {
        return new Resource(Kind.CONSUMER_GROUP, name, false);
    }

    public static Resource consumerGroups(String prefix) {
        return new Resource(Kind.CONSUMER_GROUP, prefix, true);
    }

    public static Resource transactionalId(String id) {
        return new Resource(Kind.TRANSACTIONAL_ID, id, false);
    }

    public static Resource transactionalIds(String prefix) {
        return new Resource(Kind.TRANSACTIONAL_ID, prefix, true);
    }

    /** It has the permissions {@link Permission#READ} and {@link Permission#ADMIN}, which give none on the others. */
    public static Resource cluster() {
        return new Resource(Kind.CLUSTER, "", false);
    }
}
