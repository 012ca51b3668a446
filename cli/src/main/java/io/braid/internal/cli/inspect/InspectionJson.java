package io.braid.internal.cli.inspect;

import io.braid.internal.backup.FileCheck;
import io.braid.internal.backup.Inspection;
import io.braid.internal.node.Identity;
import io.braid.internal.node.NodeInspection;
import io.braid.internal.node.view.Json;
import java.util.List;
import java.util.Locale;

/** Inspections as JSON. What is not known is left out. */
final class InspectionJson {
    private InspectionJson() {}

    static Json of(List<NodeInspection> nodes, List<String> problems) {
        return new Json()
                .with("intact", problems.isEmpty())
                .with("problems", problems)
                .with("nodes", nodes.stream().map(InspectionJson::node).toList());
    }

    private static Json node(NodeInspection node) {
        Json json = new Json().with("dir", node.folder().toString()).with("running", node.running());
        Identity identity = node.identity();
        if (identity != null) {
            json.with("id", identity.nodeId())
                    .with("cluster_id", identity.clusterId())
                    .with("directory_id", identity.directoryId());
        }
        Inspection backup = node.backup();
        if (backup != null) {
            json.with("last_run", name(backup.lastRun()))
                    .with(
                            "fences",
                            backup.fences().stream().map(InspectionJson::fence).toList())
                    .with(
                            "replicas",
                            backup.replicas().stream()
                                    .map(InspectionJson::replica)
                                    .toList());
        }
        if (!node.coordinator().isEmpty()) {
            json.with(
                    "coordinator",
                    node.coordinator().stream().map(InspectionJson::file).toList());
        }
        return json;
    }

    private static Json fence(Inspection.FenceCheck fence) {
        Json json = file(fence.file()).with("log", fence.logId());
        return fence.file().isIntact() ? json.with("epoch", fence.epoch()) : json;
    }

    private static Json replica(Inspection.ReplicaCheck replica) {
        return file(replica.file())
                .with("log", replica.logId())
                .with("segment", replica.segmentId())
                .with("sealed", replica.sealed())
                .with("length", replica.length())
                .with("entries", replica.entries());
    }

    private static Json file(FileCheck file) {
        Json json = new Json().with("file", file.name()).with("condition", name(file.condition()));
        if (file.condition() == FileCheck.Condition.UNREADABLE) {
            return json.with("cause", file.cause());
        }
        json.with("bytes", file.bytes());
        return file.isIntact() ? json : json.with("at_byte", file.position()).with("cause", file.cause());
    }

    private static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
