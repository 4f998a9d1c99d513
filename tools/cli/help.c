#include "help.h"

#define FILE_HELP                                                                                  \
    "FILE is an effect, a scene, a model, or a file that `import` reads.\n"                        \
    "builtin:NAME is an effect that comes with the command; builtin: lists them.\n"

#define SIMD_HELP                                                                                  \
    "  --simd NAME          scalar, sse2, avx2, avx512 or neon (default: the widest)\n"

#define SIMULATION_HELP                                                                            \
    "  --quality Q          the share of births to keep, from 0 to 1 (default: 1)\n"               \
    "  --threads N          share the particles and decals among N threads (default: 1)\n"         \
    "  --gpu                simulate with compute shaders all emitters that can be\n"

#define PICTURE_HELP                                                                               \
    "  --background COLOUR  '#rrggbb', '#rrggbbaa', black, white or transparent\n"                 \
    "  --raw                no bloom, tone mapping or floor grid\n"                                \
    "  --gles               draw with OpenGL ES 3 instead of OpenGL 3.3\n" SIMD_HELP

const char general_help[] =
    "Usage: favilla COMMAND FILE [OPTIONS]\n"
    "\n"
    "Plays, draws, checks and converts particle effects and decals.\n"
    "\n"
    "  view FILE             open a window, which reloads when files change\n"
    "  render FILE -o OUT    draw a PNG or an animated WebP, with no display\n"
    "  bake FILE -o OUT      draw a flipbook sheet, with its metadata\n"
    "  shaders FILE -o DIR   write the GLSL of each material, with a manifest\n"
    "  decal MODEL -o OUT    project a decal onto a model, and save it as a mesh\n"
    "  sim FILE --time T     print the particles and decals at time T as JSON\n"
    "  check FILE...         say what is wrong with effects, palettes and scenes\n"
    "  import FILE -o DIR    convert another engine's file\n"
    "  bench FILE            measure the cost of a frame\n"
    "\n" FILE_HELP "\n"
    "Examples:\n"
    "  favilla view builtin:campfire\n"
    "  favilla render builtin:campfire -o fire.png\n"
    "\n"
    "`favilla COMMAND --help` lists a command's options; `favilla --version` prints\n"
    "the version. The exit status is 1 after an error, and 2 after wrong usage.\n";

const char view_help[] =
    "Usage: favilla view FILE [OPTIONS]\n"
    "\n"
    "Plays FILE in a window, and reloads it when it or a file that it needs changes.\n" FILE_HELP
    "\n"
    "  --size WxH           of the window\n" PICTURE_HELP "\n"
    "  drag         orbit          Space        pause         F  frame the effect\n"
    "  right drag   pan            Left, Right  step a frame  G  grid\n"
    "  wheel        zoom           Up, Down     speed         B  bloom, tone mapping\n"
    "  Q, Esc       quit           R            replay\n"
    "  click        stamp a decal on a model                  K  next kind of decal\n"
    "\n"
    "Example:\n"
    "  favilla view builtin:campfire --size 1280x720\n";

const char render_help[] =
    "Usage: favilla render FILE -o OUT [OPTIONS]\n"
    "\n"
    "Draws FILE with no display or GPU needed.\n" FILE_HELP "\n"
    "  -o, --output OUT     a .png of one moment, or an animated .webp up to it\n"
    "  --time T             seconds (default: the fullest moment; one pass for WebP)\n"
    "  --fps F              steps a second (default: 60; 30 for WebP)\n"
    "  --size WxH           pixels (default: 960x540)\n" PICTURE_HELP SIMULATION_HELP "\n"
    "Examples:\n"
    "  favilla render builtin:campfire -o fire.png --time 2\n"
    "  favilla render builtin:campfire -o fire.webp --time 3 --size 480x480\n";

const char bake_help[] =
    "Usage: favilla bake FILE -o OUT.png [OPTIONS]\n"
    "\n"
    "Draws a flipbook sheet with straight alpha, and writes OUT.sheet.json beside it.\n"
    "With no times given, it shows all of an effect that ends, or a loop with no seam\n"
    "of one that goes on.\n" FILE_HELP "\n"
    "  -o, --output OUT     a .png\n"
    "  --frames N           how many (default: 64, or all of the grid)\n"
    "  --grid CxR           columns and rows (default: nearly square)\n"
    "  --size WxH           pixels in a frame (default: 256 on the longer side)\n"
    "  --start T            seconds at the first frame\n"
    "  --time T             seconds at the end\n"
    "  --loop               fade what follows the end into the start\n"
    "  --premultiplied      multiply colour by alpha, which holds glow and smoke "
    "exactly\n" SIMD_HELP "\n"
    "Examples:\n"
    "  favilla bake builtin:campfire -o fire.png\n"
    "  favilla bake builtin:hit -o hit.png --grid 4x4 --size 128x128 --time 0.5\n";

const char shaders_help[] =
    "Usage: favilla shaders FILE -o DIR\n"
    "\n"
    "Writes each material's shaders for OpenGL 3.3, OpenGL ES 3.0 and Vulkan, and\n"
    "DIR/NAME.shaders.json, which lists their attributes, bindings and blend state.\n" FILE_HELP
    "\n"
    "  -o, --output DIR     the folder, which is made if it is missing\n"
    "\n"
    "Example:\n"
    "  favilla shaders builtin:dissolving_smoke -o shaders\n";

const char decal_help[] =
    "Usage: favilla decal MODEL -o OUT [OPTIONS]\n"
    "\n"
    "Projects a box onto a .gltf, .glb, .fbx or .obj model, and writes what it marks\n"
    "as a mesh in the model's frame.\n"
    "\n"
    "  -o, --output OUT     a .obj, .gltf or .glb\n"
    "  --position X,Y,Z     the box's centre (default: on the model's middle)\n"
    "  --direction X,Y,Z    towards the surface (default: 0,0,-1)\n"
    "  --up X,Y,Z           the top of the picture (default: 0,1,0)\n"
    "  --size W,H,D         or one number (default: a quarter of the model)\n"
    "  --offset D           from the surface to the decal (default: 0.005)\n"
    "  --animation A        a number or a name (default: the rest pose; 0 with --time)\n"
    "  --time T             seconds into it\n"
    "  --max-angle A        leave out faces turned further away (default: 80)\n"
    "  --fade-angle A       alpha falls from here to --max-angle (default: 65)\n"
    "  --back-faces         also mark faces that look away\n"
    "  --occlusion          leave out what is hidden behind nearer faces\n"
    "\n"
    "Example:\n"
    "  favilla decal examples/decals/yard.obj -o sign.glb --position 0,1,-1.5 --size 1\n";

const char sim_help[] =
    "Usage: favilla sim FILE --time T [OPTIONS]\n"
    "\n"
    "Takes round(T * F) steps, then prints the state as one line of JSON: counts, a\n"
    "hash, bounds, events, and each particle in the root's frame and linear colour.\n" FILE_HELP
    "\n"
    "  --time T             seconds\n"
    "  --fps F              steps a second (default: 60)\n"
    "  --every              print a line after each step\n"
    "  --summary            leave out \"particles\" and \"decals\"\n" SIMULATION_HELP SIMD_HELP "\n"
    "Examples:\n"
    "  favilla sim builtin:campfire --time 1 --summary\n"
    "  favilla sim builtin:campfire --time 1 | jq '.particles[0]'\n";

const char check_help[] =
    "Usage: favilla check FILE... [--deps]\n"
    "\n"
    "Checks effects, palettes, scenes and other engines' files, with the palettes,\n"
    "textures, meshes and shaders that they name. Each bad file gets one message.\n"
    "\n"
    "  --deps               list the files that each one needs, one on a line\n"
    "\n"
    "Examples:\n"
    "  favilla check effects/*.json\n"
    "  favilla check builtin:campfire --deps\n";

const char import_help[] =
    "Usage: favilla import FILE... -o DIR [--force]\n"
    "\n"
    "Converts each FILE to DIR/NAME.json, with its textures beside it, and lists what\n"
    "was approximated or skipped. FILE is a Godot .tscn or .tres, a Unity .prefab or\n"
    ".unity, a Particle Designer .plist, a Starling .pex, or a folder to search for\n"
    "them. A second file with the same name becomes DIR/NAME-2.json.\n"
    "\n"
    "  -o, --output DIR     the folder, which is made if it is missing\n"
    "  --force              replace an effect that is there with other contents\n"
    "\n"
    "Example:\n"
    "  favilla import MyGame/Assets/Effects -o imported\n";

const char bench_help[] =
    "Usage: favilla bench FILE [OPTIONS]\n"
    "\n"
    "Measures a step of 1/60 s plus the draw list, once the live count has settled:\n"
    "in CPU time, or by the clock with several threads. An effect that finishes is\n"
    "played again and again.\n" FILE_HELP "\n"
    "  --instances K        play K copies, each with its own place and seed\n"
    "  --json               print one line of JSON\n" SIMULATION_HELP SIMD_HELP "\n"
    "Example:\n"
    "  favilla bench builtin:campfire --instances 1000\n";
