package io.braid.internal.bench;

import io.braid.internal.bench.scale.Rig;
import io.braid.internal.bench.scale.ScaleRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Makes a command of a {@link ScaleRun}, which brings its name and options. A missed target is a violation. */
@Command(sortOptions = false)
final class ScaleCommand extends FaultCommand {
    @Mixin
    private final ScaleRun scale;

    private record Outcome(List<String> braidSettings, List<Rig.Figure> figures, List<String> violations) {}

    ScaleCommand(Path projectRoot, ScaleRun scale) {
        super(projectRoot);
        this.scale = scale;
    }

    @Override
    List<String> run() throws IOException, InterruptedException {
        Rig rig = new Rig(prepareFolder(scale.neededBytes()), common.braidSettings, this::print);
        scale.run(rig);
        writeJson(new Outcome(common.braidSettings, rig.figures(), rig.violations()));
        return rig.violations();
    }
}
