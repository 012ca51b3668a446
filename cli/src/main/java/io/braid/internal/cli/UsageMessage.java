package io.braid.internal.cli;

import java.util.Set;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Puts a wrong use of the command line in a user's words, where the parser's are its own. */
final class UsageMessage {
    private static final Pattern PARSER_PREFIX = Pattern.compile("^Invalid value for positional parameter [^:]*: ");
    private static final Pattern PASSWORD_OPTION = Pattern.compile("(?s)-p|--(new-)?pass(word|wd)?(=.*)?");

    private UsageMessage() {}

    static String of(ParameterException mistake) {
        String message = String.valueOf(mistake.getMessage());
        if (mayHavePassword(mistake)) {
            return "The command has more arguments than it takes. They are not repeated, as one may be a password."
                    + " Passwords come from --password-file, BRAID_PASSWORD and --new-password-file.";
        }
        Set<String> commands = mistake.getCommandLine().getSubcommands().keySet();
        if (commands.isEmpty()) {
            return PARSER_PREFIX.matcher(message).replaceFirst("");
        }
        String choice = "Choose one of: " + String.join(", ", commands) + ".";
        if (mistake instanceof UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().get(0);
            return word.startsWith("-")
                    ? "Options such as " + word + " go after the command. " + choice
                    : "'" + word + "' is not a command. " + choice;
        }
        return message.startsWith("Missing required subcommand") ? "A command is missing. " + choice : message;
    }

    private static boolean mayHavePassword(ParameterException mistake) {
        if (!(mistake instanceof UnmatchedArgumentException unmatched)) {
            return false;
        }
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        return unmatched.getUnmatched().stream().anyMatch(PASSWORD_OPTION.asMatchPredicate())
                || (command.findOption("--new-password-file") != null && !unmatched.isUnknownOption());
    }
}
