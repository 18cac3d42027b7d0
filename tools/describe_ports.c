// Derives from the plugin's Turtle each other form in which its ports are needed.

#include "lv2/names.h"

#include <lv2/core/lv2.h>
#include <lv2/port-groups/port-groups.h>
#include <lv2/port-props/port-props.h>
#include <lv2/units/units.h>
#include <sord/sord.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define RDFS "http://www.w3.org/2000/01/rdf-schema#"

enum {
  MOST_OBJECTS = 256
};

typedef struct {
  const SordNode* nodes[MOST_OBJECTS];
  size_t count;
} node_list;

typedef struct {
  SordWorld* world;
  SordModel* model;
  node_list ports;
  FILE* out;
} description;

static const char* text_of(const SordNode* node)
{
  return (const char*)sord_node_get_string(node);
}

static node_list objects(const description* d, const SordNode* subject, const char* property)
{
  node_list list = {.count = 0};
  SordNode* predicate = sord_new_uri(d->world, (const uint8_t*)property);
  SordIter* match = sord_search(d->model, subject, predicate, NULL, NULL);
  for (; !sord_iter_end(match) && list.count < MOST_OBJECTS; sord_iter_next(match)) {
    list.nodes[list.count++] = sord_iter_get_node(match, SORD_OBJECT);
  }
  sord_iter_free(match);
  sord_node_free(d->world, predicate);
  return list;
}

// Empty if the subject lacks the property.
static const char* text(const description* d, const SordNode* subject, const char* property)
{
  const node_list list = objects(d, subject, property);
  return list.count ? text_of(list.nodes[0]) : "";
}

static double number(const description* d, const SordNode* subject, const char* property)
{
  return serd_strtod(text(d, subject, property), NULL);
}

static bool has(const description* d, const SordNode* subject, const char* property,
                const char* value)
{
  const node_list list = objects(d, subject, property);
  for (size_t i = 0; i < list.count; ++i) {
    if (!strcmp(text_of(list.nodes[i]), value)) {
      return true;
    }
  }
  return false;
}

static node_list sorted(const description* d, node_list list, const char* property)
{
  for (size_t i = 1; i < list.count; ++i) {
    const SordNode* node = list.nodes[i];
    size_t j = i;
    for (; j && number(d, list.nodes[j - 1], property) > number(d, node, property); --j) {
      list.nodes[j] = list.nodes[j - 1];
    }
    list.nodes[j] = node;
  }
  return list;
}

static bool is_trigger(const description* d, const SordNode* port)
{
  return has(d, port, LV2_CORE__portProperty, LV2_PORT_PROPS__trigger);
}

static bool is_control_input(const description* d, const SordNode* port)
{
  return has(d, port, RDF "type", LV2_CORE__ControlPort) &&
         has(d, port, RDF "type", LV2_CORE__InputPort) && !is_trigger(d, port);
}

static void write_constant(const description* d, const char* prefix, const SordNode* port)
{
  fputs(prefix, d->out);
  for (const char* c = text(d, port, LV2_CORE__symbol); *c; ++c) {
    fputc(toupper((unsigned char)*c), d->out);
  }
}

static void write_indices(const description* d)
{
  size_t triggers = 0;
  fputs("// Derived from consequent.ttl.\n\n#pragma once\n\ntypedef enum {\n", d->out);
  for (size_t i = 0; i < d->ports.count; ++i) {
    write_constant(d, "  CQ_PORT_", d->ports.nodes[i]);
    fprintf(d->out, " = %s,\n", text(d, d->ports.nodes[i], LV2_CORE__index));
    triggers += is_trigger(d, d->ports.nodes[i]);
  }
  fprintf(d->out, "  CQ_PORT_COUNT\n} cq_port;\n\nenum { CQ_TRIGGER_COUNT = %zu };\n", triggers);
}

static void write_table(const description* d)
{
  size_t controls = 0;
  fputs("// Derived from consequent.ttl.\n\n#include \"lv2/ports.h\"\n\n"
        "const cq_port cq_control_ports[CQ_CONTROL_COUNT] = {\n",
        d->out);
  for (size_t i = 0; i < d->ports.count; ++i) {
    const SordNode* port = d->ports.nodes[i];
    if (is_control_input(d, port)) {
      write_constant(d, "  [CQ_CONTROL_", port);
      write_constant(d, "] = CQ_PORT_", port);
      fputs(",\n", d->out);
      ++controls;
    }
  }
  fprintf(d->out, "};\n\n_Static_assert(CQ_CONTROL_COUNT == %zu, \"a control has no port\");\n",
          controls);

  fputs("\nconst cq_trigger_port cq_trigger_ports[CQ_TRIGGER_COUNT] = {\n", d->out);
  for (size_t i = 0; i < d->ports.count; ++i) {
    if (is_trigger(d, d->ports.nodes[i])) {
      write_constant(d, "  {CQ_PORT_", d->ports.nodes[i]);
      write_constant(d, ", CQ_COMMAND_", d->ports.nodes[i]);
      fputs("},\n", d->out);
    }
  }
  fputs("};\n", d->out);
}

// Other bytes than plain ASCII are escaped too, and so is the question mark of a trigraph.
static void write_string(const description* d, const char* string)
{
  fputc('"', d->out);
  for (const unsigned char* c = (const unsigned char*)string; *c; ++c) {
    fprintf(d->out, isprint(*c) && !strchr("\"\\?", *c) ? "%c" : "\\%03o", *c);
  }
  fputs("\", ", d->out);
}

static const char* kind_of(const description* d, const SordNode* port)
{
  static const char* const kinds[][2] = {{LV2_PORT_PROPS__trigger, "BUTTON"},
                                         {LV2_CORE__toggled, "SWITCH"},
                                         {LV2_CORE__enumeration, "CHOICE"},
                                         {LV2_CORE__integer, "COUNT"}};
  for (size_t i = 0; i < sizeof(kinds) / sizeof(kinds[0]); ++i) {
    if (has(d, port, LV2_CORE__portProperty, kinds[i][0])) {
      return kinds[i][1];
    }
  }
  return has(d, port, RDF "type", LV2_CORE__ControlPort) ? "AMOUNT" : "NONE";
}

static void write_info(const description* d)
{
  fputs("// Derived from consequent.ttl.\n\n#include \"lv2/port_info.h\"\n\n"
        "const cq_port_info cq_ports[CQ_PORT_COUNT] = {\n",
        d->out);
  for (size_t i = 0; i < d->ports.count; ++i) {
    const SordNode* port = d->ports.nodes[i];
    const node_list groups = objects(d, port, LV2_PORT_GROUPS__group);
    const node_list points = sorted(d, objects(d, port, LV2_CORE__scalePoint), RDF "value");
    fprintf(d->out, "  {CQ_KIND_%s, %d, ", kind_of(d, port),
            has(d, port, RDF "type", LV2_CORE__OutputPort));
    write_string(d, text(d, port, LV2_CORE__symbol));
    write_string(d, text(d, port, LV2_CORE__name));
    write_string(d, text(d, port, RDFS "comment"));
    write_string(d, groups.count ? text(d, groups.nodes[0], LV2_CORE__name) : "Other");
    write_string(d, text(d, port, LV2_UNITS__unit));
    fprintf(d->out, "%#.9gF, %#.9gF, %#.9gF, %zu, %s", number(d, port, LV2_CORE__minimum),
            number(d, port, LV2_CORE__maximum), number(d, port, LV2_CORE__default), points.count,
            points.count ? "(const cq_scale_point[]){" : "NULL");
    for (size_t j = 0; j < points.count; ++j) {
      fputc('{', d->out);
      write_string(d, text(d, points.nodes[j], RDFS "label"));
      fprintf(d->out, "%#.9gF}%s", number(d, points.nodes[j], RDF "value"),
              j + 1 < points.count ? ", " : "}");
    }
    fputs("},\n", d->out);
  }
  fputs("};\n", d->out);
}

static void write_values(const description* d, const SordNode* port)
{
  const char* separator = "";
  if (is_trigger(d, port)) {
    fputs("button", d->out);
  } else if (has(d, port, LV2_CORE__portProperty, LV2_CORE__toggled)) {
    fputs("0 off, 1 on", d->out);
  } else if (!has(d, port, LV2_CORE__portProperty, LV2_CORE__enumeration)) {
    fprintf(d->out, "%.9g to %.9g", number(d, port, LV2_CORE__minimum),
            number(d, port, LV2_CORE__maximum));
    const char* unit = strchr(text(d, port, LV2_UNITS__unit), '#');
    if (has(d, port, LV2_UNITS__unit, LV2_UNITS__midiNote)) {
      fputs(", a MIDI note", d->out);
    } else if (unit && !has(d, port, LV2_UNITS__unit, LV2_UNITS__coef)) {
      fprintf(d->out, " %ss", unit + 1);
    }
    separator = "; ";
  }
  const node_list points = sorted(d, objects(d, port, LV2_CORE__scalePoint), RDF "value");
  for (size_t i = 0; i < points.count; ++i) {
    fprintf(d->out, "%s%s %s", i ? ", " : separator, text(d, points.nodes[i], RDF "value"),
            text(d, points.nodes[i], RDFS "label"));
  }
}

static void write_manual(const description* d)
{
  fputs("| Port | Values | Default | Meaning |\n|---|---|---|---|\n", d->out);
  for (size_t i = 0; i < d->ports.count; ++i) {
    const SordNode* port = d->ports.nodes[i];
    fprintf(d->out, "| `%s` | ", text(d, port, LV2_CORE__symbol));
    if (has(d, port, RDF "type", LV2_CORE__ControlPort)) {
      write_values(d, port);
    }
    if (*text(d, port, LV2_CORE__default)) {
      fprintf(d->out, " | %.9g", number(d, port, LV2_CORE__default));
    } else {
      fputs(has(d, port, RDF "type", LV2_CORE__InputPort) ? " | input" : " | output", d->out);
    }
    fprintf(d->out, " | %s |\n", text(d, port, RDFS "comment"));
  }
}

static bool read_ports(description* d, const char* path)
{
  SerdEnv* env = serd_env_new(NULL);
  SerdReader* reader = sord_new_reader(d->model, env, SERD_TURTLE, NULL);
  SerdNode uri = serd_node_new_file_uri((const uint8_t*)path, NULL, NULL, true);
  serd_reader_set_strict(reader, true);
  const SerdStatus status = serd_reader_read_file(reader, uri.buf);
  SordNode* plugin = sord_new_uri(d->world, (const uint8_t*)CQ_PLUGIN_URI);
  d->ports = sorted(d, objects(d, plugin, LV2_CORE__port), LV2_CORE__index);
  sord_node_free(d->world, plugin);
  serd_node_free(&uri);
  serd_reader_free(reader);
  serd_env_free(env);

  bool numbered = d->ports.count > 0;
  for (size_t i = 0; i < d->ports.count; ++i) {
    numbered = numbered && number(d, d->ports.nodes[i], LV2_CORE__index) == (double)i;
  }
  if (!status && !numbered) {
    fprintf(stderr, "%s: the ports' indices must count up from 0\n", path);
  }
  return !status && numbered;
}

static bool write_file(description* d, const char* path, void (*write)(const description*))
{
  d->out = fopen(path, "w");
  if (d->out) {
    write(d);
  }
  if (!d->out || fclose(d->out)) {
    perror(path);
    return false;
  }
  return true;
}

int main(int argc, char** argv)
{
  if (argc != 6) {
    fputs("usage: describe_ports PLUGIN.ttl INDICES.h TABLE.c MANUAL.md INFO.c\n", stderr);
    return 2;
  }
  description d = {.world = sord_world_new()};
  d.model = sord_new(d.world, SORD_SPO, false);
  const bool done = read_ports(&d, argv[1]) && write_file(&d, argv[2], write_indices) &&
                    write_file(&d, argv[3], write_table) && write_file(&d, argv[4], write_manual) &&
                    write_file(&d, argv[5], write_info);
  sord_free(d.model);
  sord_world_free(d.world);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
