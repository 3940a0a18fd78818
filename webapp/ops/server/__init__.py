"""The processes behind `mien serve`, and what stands between the network and Django."""
