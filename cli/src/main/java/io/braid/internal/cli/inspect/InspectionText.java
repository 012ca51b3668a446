package io.braid.internal.cli.inspect;

import io.braid.internal.backup.Inspection;
import io.braid.internal.cli.format.Table;
import io.braid.internal.cli.format.Words;
import io.braid.internal.node.Identity;
import io.braid.internal.node.NodeInspection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Inspections as sentences and tables. */
final class InspectionText {
    private InspectionText() {}

    static String of(List<NodeInspection> nodes) {
        List<String> paragraphs = new ArrayList<>();
        for (NodeInspection node : nodes) {
            paragraphs.add(heading(node));
            Inspection backup = node.backup();
            if (backup != null) {
                addBackup(backup, paragraphs);
            }
            if (!node.coordinator().isEmpty()) {
                Table files = new Table().row("COORDINATOR FILE", "BYTES", "CONDITION");
                node.coordinator()
                        .forEach(file -> files.row(Path.of(file.name()).getFileName(), file.bytes(), file.summary()));
                paragraphs.add(files.toString());
            }
        }
        return String.join("\n\n", paragraphs);
    }

    private static String heading(NodeInspection node) {
        Identity identity = node.identity();
        if (identity == null) {
            return node.folder() + (node.running() ? " is in use, and was not read." : " has no readable identity.");
        }
        return node.folder() + " belongs to node " + identity.nodeId() + " of cluster " + identity.clusterId() + ".";
    }

    private static void addBackup(Inspection backup, List<String> paragraphs) {
        String lastRun = switch (backup.lastRun()) {
            case CLOSED -> "It was stopped cleanly.";
            case INTERRUPTED -> "It was not stopped cleanly.";
            case UNKNOWN -> "It has no intact run marker, so it will not vouch for what it holds.";
        };
        paragraphs.add("The backup has " + Words.count(backup.replicas().size(), "replica") + " and "
                + Words.count(backup.fences().size(), "fence") + ". " + lastRun);
        if (!backup.fences().isEmpty()) {
            Table fences = new Table().row("LOG", "FENCED BELOW EPOCH", "CONDITION");
            for (Inspection.FenceCheck fence : backup.fences()) {
                fences.row(
                        fence.logId(),
                        fence.file().isIntact() ? fence.epoch() : "-",
                        fence.file().summary());
            }
            paragraphs.add(fences.toString());
        }
        if (!backup.replicas().isEmpty()) {
            Table replicas = new Table().row("LOG", "SEGMENT", "STATE", "LENGTH", "ENTRIES", "CONDITION");
            for (Inspection.ReplicaCheck replica : backup.replicas()) {
                replicas.row(
                        replica.logId(),
                        replica.segmentId(),
                        replica.sealed() ? "sealed" : "open",
                        replica.length(),
                        replica.entries(),
                        replica.file().summary());
            }
            paragraphs.add(replicas.toString());
        }
    }
}
