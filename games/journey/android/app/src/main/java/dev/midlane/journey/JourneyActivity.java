package dev.midlane.journey;

import android.app.NativeActivity;
import android.net.wifi.WifiManager;
import android.os.Bundle;
import android.view.View;
import android.view.WindowManager;

/** What native code cannot ask for by itself. The game is {@code android_main}. */
public class JourneyActivity extends NativeActivity {
    /** Without it the Wi-Fi chip drops multicast, and no game on the network is heard. */
    private WifiManager.MulticastLock multicast;

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        getWindow().addFlags(WindowManager.LayoutParams.FLAG_KEEP_SCREEN_ON);
        multicast = getApplicationContext().getSystemService(WifiManager.class).createMulticastLock("journey");
    }

    @Override
    protected void onResume() {
        super.onResume();
        multicast.acquire();
    }

    @Override
    protected void onPause() {
        multicast.release();
        super.onPause();
    }

    @Override
    @SuppressWarnings("deprecation") // Its successor needs level 30.
    public void onWindowFocusChanged(boolean hasFocus) {
        super.onWindowFocusChanged(hasFocus);
        getWindow().getDecorView().setSystemUiVisibility(
            View.SYSTEM_UI_FLAG_IMMERSIVE_STICKY | View.SYSTEM_UI_FLAG_FULLSCREEN | View.SYSTEM_UI_FLAG_HIDE_NAVIGATION);
    }

    /** winit does not end its loop for this, and the activity would wait for it for ever. */
    @Override
    protected void onDestroy() {
        System.exit(0);
        super.onDestroy();
    }
}
