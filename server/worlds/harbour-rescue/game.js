// The world's script. Each module adds its own listeners, and all of them share one `$`.
import "./match.js";
import "./cargo.js";
import "./winch.js";
import "./drawbridge.js";
import "./guards.js";
import "./gun.js";
