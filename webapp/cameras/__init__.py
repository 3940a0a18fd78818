"""Live cameras, the browser's webcam, and watched folders."""
