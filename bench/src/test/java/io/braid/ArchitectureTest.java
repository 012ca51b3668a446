package io.braid;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;

/** The rules between modules. They live here because this module has all the others on its class path. */
class ArchitectureTest {
    private static final JavaClasses BRAID = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.braid");

    private static final String PROTOCOL = "io.braid.internal.protocol..";
    private static final String CLIENT_API = "io.braid.client..";
    private static final String CLIENT = "io.braid.internal.client..";
    private static final String COORDINATOR = "io.braid.internal.coordinator..";
    private static final String BACKUP = "io.braid.internal.backup..";
    private static final String BROKER = "io.braid.internal.broker..";
    private static final String KAFKA = "io.braid.internal.kafka..";
    private static final String NODE_API = "io.braid.node..";
    private static final String BENCH = "io.braid.internal.bench..";

    @Test
    void theRolesAndTheClientKnowEachOtherOnlyThroughTheProtocol() {
        var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
        layers = layers.layer("protocol").definedBy(PROTOCOL);
        layers = layers.layer("client").definedBy(CLIENT_API, CLIENT);
        layers = layers.layer("roles").definedBy(COORDINATOR, BACKUP, BROKER);
        layers = layers.layer("kafka").definedBy(KAFKA);
        layers = layers.layer("node").definedBy(NODE_API, "io.braid.internal.node..");
        layers = layers.layer("cli").definedBy("io.braid.internal.cli..");
        layers = layers.layer("bench").definedBy(BENCH);
        layers = layers.whereLayer("protocol").mayNotAccessAnyLayer();
        layers = layers.whereLayer("client").mayOnlyAccessLayers("protocol");
        layers = layers.whereLayer("roles").mayOnlyAccessLayers("protocol");
        layers = layers.whereLayer("kafka").mayOnlyAccessLayers("protocol", "roles");
        layers = layers.whereLayer("node").mayOnlyAccessLayers("protocol", "roles", "kafka", "client");
        layers = layers.whereLayer("cli").mayOnlyAccessLayers("protocol", "client", "node");
        // `braid inspect` prints what the backup's own readers find.
        layers = layers.ignoreDependency(
                JavaClass.Predicates.resideInAPackage("io.braid.internal.cli.inspect"),
                JavaClass.Predicates.resideInAPackage(BACKUP));
        layers.ensureAllClassesAreContainedInArchitecture().check(BRAID);

        slices().matching("io.braid.internal.(coordinator|backup|broker)..")
                .should()
                .notDependOnEachOther()
                .check(BRAID);
        forbid(List.of(KAFKA), COORDINATOR, BACKUP);
        slices().matching("io.braid.internal.(broker|kafka).(**)")
                .should()
                .beFreeOfCycles()
                .check(BRAID);
    }

    @Test
    void theClientBringsNoServerLibraryOrLoggingWithIt() {
        forbid(List.of(PROTOCOL, CLIENT_API, CLIENT), "org.agrona..", "org.jctools..", "org.slf4j..");
        forbid(List.of(PROTOCOL, "io.braid.client", CLIENT), "io.micrometer..");
    }

    @Test
    void ratisStaysInTheCoordinatorAndKafkaInItsListenerAndTheBenchmarks() {
        noClasses()
                .that()
                .resideOutsideOfPackage(COORDINATOR)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.ratis..")
                .check(BRAID);
        noClasses()
                .that()
                .resideOutsideOfPackages(KAFKA, BENCH)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(BRAID);
    }

    @Test
    void theCommandLineUsesOnlyThePublicClient() {
        forbid(List.of("io.braid.internal.cli..", BENCH), CLIENT);
    }

    @Test
    void theRolesAreHandedTheirClockRandomnessAndNetwork() {
        forbid(List.of(BROKER, BACKUP, COORDINATOR, KAFKA), "io.netty.channel..", "io.braid.internal.protocol.netty..");
        noClasses()
                .that()
                .resideInAnyPackage(BROKER, BACKUP, KAFKA)
                .should()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Random.class, ThreadLocalRandom.class)
                .check(BRAID);
    }

    @Test
    void theBrokerTakesNoLockAndTouchesNoFile() {
        forbid(List.of(BROKER, KAFKA), "java.util.concurrent.locks..", "java.nio.file..", "java.nio.channels..");
        noMethods()
                .that()
                .areDeclaredInClassesThat()
                .resideInAnyPackage(BROKER, KAFKA)
                .should()
                .haveModifier(JavaModifier.SYNCHRONIZED)
                .check(BRAID);
    }

    @Test
    void thePublicApiShowsOnlyItsOwnTypesAndJavas() {
        DescribedPredicate<JavaClass> api = JavaClass.Predicates.resideInAnyPackage("io.braid.client", NODE_API);
        List<JavaMethod> methods = BRAID.that(api).stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();
        assertThat(methods)
                .isNotEmpty()
                .allSatisfy(method -> assertThat(method.getAllInvolvedRawTypes())
                        .allMatch(type -> api.test(type)
                                || type.isPrimitive()
                                || type.getPackageName().startsWith("java.")));
    }

    private static void forbid(List<String> packages, String... dependencies) {
        noClasses()
                .that()
                .resideInAnyPackage(packages.toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(dependencies)
                .check(BRAID);
    }
}
