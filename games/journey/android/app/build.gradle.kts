plugins {
    id("com.android.application") version "8.7.3"
}

// AAudio, which plays the sound, came with this level.
val lowestApi = 26
val rustLibraries = layout.buildDirectory.dir("rust").get().asFile

android {
    namespace = "dev.midlane.journey"
    compileSdk = 35

    defaultConfig {
        applicationId = "dev.midlane.journey"
        minSdk = lowestApi
        // From 35 on, the picture would reach under the notch, whose place winit does not tell.
        targetSdk = 34
        versionCode = 1
        versionName = "0.1.0"
    }

    sourceSets["main"].jniLibs.srcDir(rustLibraries)
}

// Always optimised: a debug build of the rules cannot keep up with a match.
val buildRust by tasks.registering(Exec::class) {
    workingDir = rootDir.resolve("../phone")
    commandLine(
        "cargo", "ndk", "--target", "arm64-v8a", "--platform", "$lowestApi", "--output-dir", "$rustLibraries",
        "rustc", "--release", "--crate-type", "cdylib",
    )
}

tasks.named("preBuild") { dependsOn(buildRust) }
