//! UDP, WebRTC and WebSocket carriers for Midlane.
