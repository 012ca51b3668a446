package io.braid.internal.cli.admin;

import io.braid.client.Permission;
import io.braid.client.Resource;
import io.braid.internal.cli.options.UserName;
import io.braid.internal.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command about some permissions of one user on one or more resources. */
abstract class AccessCommand extends AdminCommand {
    @Parameters(index = "0", paramLabel = "USER", converter = UserName.class, description = "Whose permissions.")
    String user = "";

    @Parameters(
            index = "1",
            paramLabel = "PERMISSION,...",
            description = "Any of read, write, create and admin, which includes the others.")
    String permissionWords = "";

    @Option(names = "--stream", order = 1, paramLabel = "NAME", description = "One stream.")
    List<String> streams = new ArrayList<>();

    @Option(
            names = "--stream-prefix",
            order = 2,
            paramLabel = "PREFIX",
            description = "Every stream whose name begins so. '' is all.")
    List<String> streamPrefixes = new ArrayList<>();

    @Option(names = "--group", order = 3, paramLabel = "NAME", description = "One consumer group.")
    List<String> consumerGroups = new ArrayList<>();

    @Option(
            names = "--group-prefix",
            order = 4,
            paramLabel = "PREFIX",
            description = "Every consumer group whose name begins so.")
    List<String> consumerGroupPrefixes = new ArrayList<>();

    @Option(names = "--transactional-id", order = 5, paramLabel = "ID", description = "One transactional id.")
    List<String> transactionalIds = new ArrayList<>();

    @Option(
            names = "--transactional-id-prefix",
            order = 6,
            paramLabel = "PREFIX",
            description = "Every transactional id that begins so.")
    List<String> transactionalIdPrefixes = new ArrayList<>();

    @Option(names = "--cluster", order = 7, description = "The cluster itself: its status, nodes and users.")
    boolean wholeCluster;

    /** One for each resource that was named. */
    final List<Access> named = new ArrayList<>();

    AccessCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void prepare() {
        Set<Permission> permissions = permissions();
        for (Resource resource : resources()) {
            Access access = new Access(resource, permissions);
            access.fault().ifPresent(fault -> require(false, fault));
            named.add(access);
        }
        require(
                !named.isEmpty(),
                "Say on what: give --stream, --group or --transactional-id, one of them with -prefix, or --cluster.");
    }

    private Set<Permission> permissions() {
        Set<Permission> permissions = EnumSet.noneOf(Permission.class);
        for (String word : permissionWords.split(",", -1)) {
            try {
                permissions.add(Permission.valueOf(word.strip().toUpperCase(Locale.ROOT)));
            } catch (IllegalArgumentException e) {
                require(false, "'" + word + "' is not a permission. Write read, write, create or admin.");
            }
        }
        return permissions;
    }

    private Set<Resource> resources() {
        Set<Resource> resources = new LinkedHashSet<>();
        streams.stream().map(Resource::stream).forEach(resources::add);
        streamPrefixes.stream().map(Resource::streams).forEach(resources::add);
        consumerGroups.stream().map(Resource::consumerGroup).forEach(resources::add);
        consumerGroupPrefixes.stream().map(Resource::consumerGroups).forEach(resources::add);
        transactionalIds.stream().map(Resource::transactionalId).forEach(resources::add);
        transactionalIdPrefixes.stream().map(Resource::transactionalIds).forEach(resources::add);
        if (wholeCluster) {
            resources.add(Resource.cluster());
        }
        return resources;
    }
}
