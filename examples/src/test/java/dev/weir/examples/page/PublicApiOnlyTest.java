package dev.weir.examples.page;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** Whatever the examples do, a user's code can do. */
class PublicApiOnlyTest {
  @Test
  void theExamplesUseNothingOfWeirButItsApi() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.weir.api",
            "dev.weir.examples..",
            "java..",
            "org.jspecify..",
            "org.junit..",
            "org.assertj..",
            "com.tngtech.archunit..")
        .check(new ClassFileImporter().importPackages("dev.weir.examples"));
  }
}
