package io.braid.internal.cli.admin;

import io.braid.client.Permission;
import io.braid.client.Resource;
import io.braid.client.UserInfo;
import io.braid.internal.protocol.message.Grant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Some permissions on one resource. */
record Access(Resource resource, Set<Permission> permissions) {
    static List<Access> of(UserInfo user) {
        return user.permissions().entrySet().stream()
                .map(grant -> new Access(grant.getKey(), grant.getValue()))
                .toList();
    }

    Permission[] toArray() {
        return permissions.toArray(Permission[]::new);
    }

    List<String> words() {
        return permissions.stream()
                .sorted()
                .map(permission -> permission.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    Access only(Predicate<Permission> wanted) {
        return new Access(resource, permissions.stream().filter(wanted).collect(Collectors.toSet()));
    }

    /** Why nobody can have it, if that is so. */
    Optional<String> fault() {
        return permissions.stream()
                .sorted()
                .map(permission -> Grant.Action.valueOf(permission.name()))
                .map(action -> new Grant(kind(), resource.name(), resource.prefix(), action).fault())
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Whether both allow something on the same name. */
    boolean overlaps(Access other) {
        return resource.kind() == other.resource.kind()
                && (reaches(other.resource.name()) || other.reaches(resource.name()))
                && (permissions.contains(Permission.ADMIN)
                        || other.permissions.contains(Permission.ADMIN)
                        || !Collections.disjoint(permissions, other.permissions));
    }

    /** Such as "the stream 'orders'". */
    String place() {
        String noun = kind().noun();
        if (resource.kind() == Resource.Kind.CLUSTER) {
            return "the " + noun;
        } else if (!resource.prefix()) {
            return "the " + noun + " '" + resource.name() + "'";
        }
        return "every " + noun + (resource.name().isEmpty() ? "" : " that begins with '" + resource.name() + "'");
    }

    /** Such as "read,write on the stream 'orders'". */
    @Override
    public String toString() {
        return String.join(",", words()) + " on " + place();
    }

    private boolean reaches(String name) {
        return resource.prefix() ? name.startsWith(resource.name()) : name.equals(resource.name());
    }

    private Grant.Kind kind() {
        return Grant.Kind.valueOf(resource.kind().name());
    }
}
