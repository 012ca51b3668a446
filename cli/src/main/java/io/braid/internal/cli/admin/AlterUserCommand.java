package io.braid.internal.cli.admin;

import io.braid.client.Admin;
import io.braid.internal.cli.options.UserName;
import io.braid.internal.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "alter", header = "Change a user's password or quotas.", sortOptions = false)
final class AlterUserCommand extends AdminCommand {
    @Parameters(paramLabel = "NAME", converter = UserName.class, description = "The user to change.")
    String name = "";

    @Mixin
    NewPasswordOption newPassword = new NewPasswordOption();

    @Mixin
    QuotaOptions quotas = new QuotaOptions();

    private @Nullable String password;

    AlterUserCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    void prepare() {
        password = newPassword.read(terminal);
        require(password != null || quotas.areGiven(), "Give --new-password-file, --write-quota or --read-quota.");
    }

    @Override
    void run(Admin admin) {
        if (quotas.areGiven()) {
            out.println(quotas.applyTo(admin.users(), name));
        }
        // Last, since callers who change their own password cannot log in again.
        if (password != null) {
            admin.users().setPassword(name, password);
            out.println("Changed the password of " + name + ".");
        }
    }
}
