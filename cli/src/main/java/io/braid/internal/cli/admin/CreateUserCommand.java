package io.braid.internal.cli.admin;

import static java.util.Objects.requireNonNull;

import io.braid.client.Admin;
import io.braid.client.BraidException;
import io.braid.internal.cli.options.UserName;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "create", header = "Create a user, who may do nothing until 'braid acl grant'.", sortOptions = false)
final class CreateUserCommand extends AdminCommand {
    @Parameters(paramLabel = "NAME", converter = UserName.class, description = "The new user.")
    String name = "";

    @Mixin
    NewPasswordOption newPassword = new NewPasswordOption();

    @Mixin
    QuotaOptions quotas = new QuotaOptions();

    private @Nullable String password;

    CreateUserCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void prepare() {
        password = newPassword.read(terminal);
        require(password != null, "A user needs a password. Give --new-password-file FILE, or - for standard input.");
    }

    @Override
    void run(Admin admin) {
        admin.users().create(name, requireNonNull(password));
        out.println("Created user " + name + ".");
        try {
            if (quotas.areGiven()) {
                out.println(quotas.applyTo(admin.users(), name));
            }
        } catch (BraidException e) {
            throw new CommandException(
                    e.getMessage() + " The user may have no quotas. Set them with 'braid user alter " + name + "'.");
        }
    }
}
