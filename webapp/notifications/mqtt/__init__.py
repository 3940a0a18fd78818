"""MQTT targets: messages, retained state, and Home Assistant's discovery."""
