# For XcodeGen, which makes Journey.xcodeproj from it.
name: Journey
options:
  deploymentTarget:
    iOS: "15.0"
targets:
  Journey:
    type: application
    platform: iOS
    sources: [main.c]
    settings:
      PRODUCT_BUNDLE_IDENTIFIER: dev.midlane.journey
      SUPPORTED_PLATFORMS: iphoneos
      INFOPLIST_FILE: Info.plist
      CODE_SIGN_ENTITLEMENTS: Journey.entitlements
      ENABLE_USER_SCRIPT_SANDBOXING: false
      LIBRARY_SEARCH_PATHS: $(SRCROOT)/../../../target/aarch64-apple-ios/release
      OTHER_LDFLAGS: -ljourney_phone -lobjc -liconv
    dependencies:
      - sdk: AudioToolbox.framework
      - sdk: AVFAudio.framework
      - sdk: CoreAudio.framework
      - sdk: CoreGraphics.framework
      - sdk: Metal.framework
      - sdk: QuartzCore.framework
      - sdk: Security.framework
      - sdk: UIKit.framework
    preBuildScripts:
      - name: Build the game
        basedOnDependencyAnalysis: false
        script: |
          cd "$SRCROOT/../phone"
          PATH="$HOME/.cargo/bin:$PATH" cargo rustc --release --target aarch64-apple-ios --crate-type staticlib
