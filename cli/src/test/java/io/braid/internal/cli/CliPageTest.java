package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Holds docs/cli.md to the commands and options that exist. */
class CliPageTest {
    private static final CommandLine BRAID = Main.commandLine(Terminal.system());
    private static final Set<String> IN_THE_INTRODUCTION = Set.of(
            "--help",
            "--servers",
            "--json",
            "--user",
            "--password-file",
            "--mechanism",
            "--tls",
            "--ca-file",
            "--cert-file",
            "--key-file");
    private static final Pattern OPTION = Pattern.compile("(?<![\\w-])--[a-z][a-z-]*");

    /** A command's words, and the rest of its line with any indented continuation, up to the next command. */
    private static final Pattern INVOCATION =
            Pattern.compile("(?<![\\w./-])braid ([a-z][a-z -]*)(?:(?!braid )[^\\n`]|\\n {4})*");

    private static String introduction;
    private static List<String> sections;

    @BeforeAll
    static void readThePage() throws IOException {
        List<String> parts = List.of(Files.readString(Path.of("../docs/cli.md")).split("\\R(?=## )"));
        introduction = parts.get(0);
        sections = parts.subList(1, parts.size());
    }

    @Test
    void everyCommandIsInTheTableAndHasASectionWithAllItsOptions() {
        assertThat(BRAID.getSubcommands().keySet())
                .allSatisfy(name -> assertThat(introduction).contains("| [`" + name));
        assertThat(optionsIn(introduction)).containsAll(IN_THE_INTRODUCTION).containsAll(optionsOf(BRAID));
        assertThat(leaves(BRAID)).isNotEmpty().allSatisfy(command -> {
            String name = command.getCommandSpec().qualifiedName();
            String section = sections.stream()
                    .filter(text -> text.startsWith("## " + name.split(" ")[1]) && text.contains("\n" + name))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("No section has the synopsis of " + name));
            Set<String> missing = optionsOf(command);
            missing.removeAll(IN_THE_INTRODUCTION);
            missing.removeAll(optionsIn(section));
            assertThat(missing).as("undocumented options of " + name).isEmpty();
        });
    }

    @Test
    void everyCommandAndOptionOnThePageExists() {
        assertThat(sections).allSatisfy(section -> {
            Set<String> known = new HashSet<>();
            for (MatchResult invocation : INVOCATION.matcher(section).results().toList()) {
                Set<String> options = optionsOf(resolve(invocation.group(1)));
                assertThat(optionsIn(invocation.group())).as(invocation.group()).isSubsetOf(options);
                known.addAll(options);
            }
            if (known.isEmpty()) {
                leaves(BRAID).forEach(command -> known.addAll(optionsOf(command)));
            }
            assertThat(optionsIn(section))
                    .as(section.lines().findFirst().orElseThrow())
                    .isSubsetOf(known);
        });
    }

    private static CommandLine resolve(String words) {
        CommandLine command = BRAID;
        for (String word : words.split(" +")) {
            if (command.getSubcommands().isEmpty()) {
                break;
            }
            assertThat(command.getSubcommands()).as("braid " + words).containsKey(word);
            command = command.getSubcommands().get(word);
        }
        return command;
    }

    private static List<CommandLine> leaves(CommandLine command) {
        return command.getSubcommands().isEmpty()
                ? List.of(command)
                : command.getSubcommands().values().stream()
                        .flatMap(subcommand -> leaves(subcommand).stream())
                        .toList();
    }

    private static Set<String> optionsOf(CommandLine command) {
        return new HashSet<>(command.getCommandSpec().options().stream()
                .flatMap(option -> Stream.of(option.names()))
                .filter(name -> name.startsWith("--"))
                .toList());
    }

    private static List<String> optionsIn(String text) {
        return OPTION.matcher(text).results().map(MatchResult::group).toList();
    }
}
