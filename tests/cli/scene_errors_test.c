// A wrong scene gets one message with the field's path and the cause, before anything plays.
#include "run.h"

#include <stdio.h>

typedef struct mistake {
    const char *text;
    const char *message;
} mistake;

static void assert_all_refused(const char *before, const char *after, const mistake *mistakes,
                               int count) {
    for (int i = 0; i < count; i++) {
        char text[1024];
        snprintf(text, sizeof text, "%s%s%s", before, mistakes[i].text, after);
        put_scene(text);
        snprintf(text, sizeof text, "scene.json: %s", mistakes[i].message);
        assert_refused("check scene.json", 1, text);
    }
}

static void mistakes_at_the_top(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {STRINGIZE("nodes": [], "timline": []),
                             "timline: unknown field; did you mean \"timeline\""},
         {STRINGIZE("instanses": [{"effect": "a.json"}]), "instanses: unknown field; did you mean"},
          {STRINGIZE("nodes": {}), "nodes: must be a list"},
           {STRINGIZE("nodes": ["a"]), "nodes[0]: must be an object"},
            {STRINGIZE("nodes": [{}]), "nodes[0].name: is missing"},
             {STRINGIZE("nodes": [{"name": "root"}]), "nodes[0].name: \"root\" is"},
              {STRINGIZE("nodes": [{"name": "a"}, {"name": "a"}]), "nodes[1].name: duplicate name"},
               {STRINGIZE("nodes": [{"name": "a", "parent": "A"}]),
                                    "nodes[0].parent: no node, model or instance is named \"A\"; "
                                    "did you mean \"a\"?"},
                {STRINGIZE("nodes": [{"name": "a", "parent": "a"}]),
                                     "nodes[0].parent: \"a\" makes a cycle"},
                 {STRINGIZE("nodes": [{"name": "a", "parent": "b"}, {"name": "b", "parent": "a"}]),
                                      "nodes[1].parent: \"a\" makes a cycle"},
                  {STRINGIZE("nodes": [{"name": "a", "scale": [1, 1]}]),
                                       "nodes[0].scale: must have 3"},
                   {STRINGIZE("nodes": [{"name": "a", "position": [1, 1e99, 0]}]),
                                        "nodes[0].position[1]: must be at most"},
                    {STRINGIZE("camera": {"fvo": 1}),
                               "camera.fvo: unknown field; did you mean \"fov\""},
                     {STRINGIZE("camera": {"fov": 180}), "camera.fov: must be at most 179"},
                      {STRINGIZE("camera": {"fov": 50, "height": 2}),
                                 "camera.height: a camera has"},
                       {STRINGIZE("camera": {"position": [0, 0, 0]}), "camera.target: must not be"},
                        {STRINGIZE("models": [{"file": "a.glb"}]),
                                              "models[0].file: a.glb: cannot read"},
                         {STRINGIZE("nodes": [], "decals": {"a": {"sise": 1}}),
                                                            "decals.a.sise: unknown field"},
                         };
    assert_all_refused("", "", mistakes, COUNT_OF(mistakes));
    put_file("scene.json", STRINGIZE({"favilla": 2, "nodes": []}));
    assert_refused("check scene.json", 1, "favilla: the file has format version 2");
}

static void mistakes_in_an_instance(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {STRINGIZE("name": "a"), "instances[0].effect: is missing"},
         {STRINGIZE("effect": "none.json"), "instances[0].effect: none.json: cannot read"},
          {STRINGIZE("effect": "fx\torch.json"), "instances[0].effect: has a control character"},
           {STRINGIZE("effect": "a.pex"), "instances[0].effect: a.pex is another engine's"},
            {STRINGIZE("effect": {"emitters": [{"lop": true}]}),
                                  "instances[0].effect.emitters[0].lop: unknown field"},
             {STRINGIZE("effect": {"emitters": [{"space": {"node": "x"}}]}),
                                   "instances[0].effect: emitters[0].space.node: the world has no "
                                   "node named \"x\""},
              {STRINGIZE("effect": "dot.json", "seed": 1.5), "instances[0].seed: must be a whole"},
               {STRINGIZE("effect": "dot.json", "space": "wrld"),
                          "instances[0].space: unknown keyword"},
                {STRINGIZE("effect": "dot.json", "space": {"node": "x"}),
                           "instances[0].space.node: no"},
                 {STRINGIZE("effect": "dot.json", "follow": "instance0"), "instances[0].follow: "},
                  {STRINGIZE("effect": "dot.json", "parameters": {"bog": 1}),
                             "instances[0].parameters: "},
                   {STRINGIZE("effect": "dot.json", "parameters": {"big": "1"}),
                              "instances[0].parameters.big: must be a number"},
                    {STRINGIZE("effect": "dot.json", "palettes": {"man": [[0, "#fff"]]}),
                                                           "instances[0].palettes: "},
                        {STRINGIZE("effect": "dot.json", "palettes": {"main": "dot.json"}),
                                   "instances[0].palettes.main: dot.json: this is an effect"},
                    };
    assert_all_refused("\"instances\": [{", "}]", mistakes, COUNT_OF(mistakes));
}

static void mistakes_in_the_timeline(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {STRINGIZE({"time": 1}), "timeline[0].time: nothing happens"},
         {STRINGIZE({"time": 1, "mvoe": "a"}), "timeline[0].mvoe: unknown field; did you mean"},
          {STRINGIZE({"time": -1, "stop": "a"}), "timeline[0].time: must be at least 0"},
           {STRINGIZE({"stop": "a", "play": "a"}), "timeline[0].play: an entry does one thing"},
            {STRINGIZE({"stop": "a", "count": 1}), "timeline[0].count: unknown field"},
             {STRINGIZE({"stop": "b"}),
                        "timeline[0].stop: no node, model or instance is named \"b\""},
              {STRINGIZE({"stop": "n"}), "timeline[0].stop: \"n\" is a node"},
               {STRINGIZE({"destroy": "root"}), "timeline[0].destroy: the root cannot"},
                {STRINGIZE({"move": "a", "over": 1}), "timeline[0].move: needs a position"},
                 {STRINGIZE({"time": 99, "emit": "a", "emitter": "x"}), "timeline[0].emit: "},
                  {STRINGIZE({"set": "a"}), "timeline[0].set: says nothing"},
                   {STRINGIZE({"set": "n", "space": "root"}), "timeline[0].space: \"n\" is a node"},
                    {STRINGIZE({"set": "a", "value": 1}), "timeline[0].path: is missing"},
                     {STRINGIZE({"set": "a", "path": "emitters[0].size"}),
                                "timeline[0].value: is missing"},
                      {STRINGIZE({"time": 99, "set": "a", "path": "emitters[0].sise", "value": 1}),
                                 "timeline[0].set: emitters[0].sise: unknown field; did you mean "
                                 "\"size\"?"},
                       {STRINGIZE({"time": 2, "set": "a", "parent": "n"}, {"time": 1, "destroy": "n"}),
                                   "timeline[0].parent: \"n\" has been destroyed"},
                        {STRINGIZE({"set": "a", "parent": "n"}, {"set": "n", "parent": "a"}),
                                    "timeline[1].parent: "},
                         {STRINGIZE({"move": "n", "scale": 0, "over": 1}, {"time": 1, "set": "a", "parent": "n"}),
                                     "timeline[1].parent: "},
                          {STRINGIZE({"decal": 1}), "timeline[0].decal: must be"},
                         };
    const char *cast = STRINGIZE(
        "nodes": [{"name": "n"}], "instances": [{"name": "a", "effect": "dot.json"}], "timeline":);
    char before[256];
    snprintf(before, sizeof before, "%s [", cast);
    assert_all_refused(before, "]", mistakes, COUNT_OF(mistakes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(mistakes_at_the_top),
        scratch_test(mistakes_in_an_instance),
        scratch_test(mistakes_in_the_timeline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
