// The objects of consequent/motifs.h.

#include "consequent/motifs.h"

#include "motifs/ranking.h"
#include "motifs/segmenter.h"

#include <stdlib.h>

struct cq_motif_grammar {
  cq_score score;
  cq_segmentation settings;
  cq_grammar rules;
};

struct cq_motifs {
  cq_patterns list;
  const cq_motif_grammar* grammar; // If they come from one
};

struct cq_similarity {
  cq_music_graph graph;
};

void cq_motifs_free(cq_motifs* motifs)
{
  if (motifs) {
    cq_patterns_free(&motifs->list);
    free(motifs);
  }
}

static cq_status drop_if_failed(cq_motifs** motifs)
{
  const cq_status status = *motifs ? (*motifs)->list.status : CQ_NO_MEMORY;
  if (status != CQ_OK) {
    cq_motifs_free(*motifs);
    *motifs = NULL;
  }
  return status;
}

cq_status cq_motifs_rank(const cq_score* score, const cq_ranking* settings, cq_motifs** motifs)
{
  *motifs = calloc(1, sizeof(cq_motifs));
  if (*motifs) {
    cq_rank_motifs(score, settings, &(*motifs)->list);
  }
  return drop_if_failed(motifs);
}

cq_status cq_motifs_of_grammar(const cq_motif_grammar* grammar, size_t most, cq_motifs** motifs)
{
  *motifs = calloc(1, sizeof(cq_motifs));
  if (*motifs) {
    cq_patterns* list = &(*motifs)->list;
    (*motifs)->grammar = grammar;
    cq_patterns_of_grammar(list, &grammar->rules, &grammar->score);
    list->count = most ? CQ_MIN(list->count, most) : list->count;
  }
  return drop_if_failed(motifs);
}

size_t cq_motif_count(const cq_motifs* motifs)
{
  return motifs->list.count;
}

cq_found_motif cq_motif_at(const cq_motifs* motifs, size_t motif)
{
  const cq_pattern* pattern = &motifs->list.patterns[motif];
  return (cq_found_motif){pattern->kind, pattern->salience, cq_range_size(pattern->occurrences)};
}

cq_found_occurrence cq_motif_occurrence(const cq_motifs* motifs, size_t motif, size_t occurrence)
{
  const cq_patterns* list = &motifs->list;
  const cq_occurrence* own =
      &list->occurrences[list->patterns[motif].occurrences.begin + occurrence];
  const cq_transformation how = own->how;
  cq_found_occurrence found = {
      list->notes + own->notes.begin, cq_range_size(own->notes),
      how.mirror.inverse || how.mirror.reversed || how.pace != CQ_SAME_PACE, "original"};
  if (occurrence && motifs->grammar) {
    cq_measure_name(&motifs->grammar->settings.measures[own->measure], found.name);
  } else if (occurrence) {
    cq_transformation_name(how, found.name);
  }
  return found;
}

bool cq_is_measure(const char* name)
{
  cq_measure measure;
  return cq_measure_read(name, &measure);
}

static cq_segmentation settings_of(const cq_grammar_request* request)
{
  cq_segmentation settings = cq_usual_segmentation();
  for (uint32_t i = 0; i < request->measure_count; ++i) {
    cq_measure_read(request->measures[i], &settings.measures[i]);
    settings.measure_count = i + 1;
  }
  settings.gamma = request->gamma;
  settings.partwise = !request->across_voices;
  settings.genetic = request->genetic;
  settings.generations = request->generations;
  settings.seed = request->seed;
  settings.progress = request->progress;
  return settings;
}

cq_status cq_motif_grammar_find(const cq_score* score, const cq_grammar_request* request,
                                cq_motif_grammar** grammar)
{
  cq_motif_grammar* found = *grammar = malloc(sizeof(cq_motif_grammar));
  if (!found) {
    return CQ_NO_MEMORY;
  }
  found->score = *score;
  found->settings = settings_of(request);
  const cq_status status = cq_segment(score, &found->settings, &found->rules);
  if (status != CQ_OK) {
    cq_motif_grammar_free(found);
    *grammar = NULL;
  }
  return status;
}

void cq_motif_grammar_free(cq_motif_grammar* grammar)
{
  if (grammar) {
    cq_grammar_free(&grammar->rules);
    free(grammar);
  }
}

uint32_t cq_grammar_vertex_count(const cq_motif_grammar* grammar)
{
  return grammar->rules.graph.count;
}

cq_grammar_vertex cq_grammar_vertex_at(const cq_motif_grammar* grammar, uint32_t number)
{
  const cq_music_graph* graph = &grammar->rules.graph;
  const cq_vertex* own = &graph->vertices[number];
  cq_grammar_vertex vertex = {own->note, .outermost = cq_is_present(graph, number)};
  if (cq_is_compound(own)) {
    const cq_range context = grammar->rules.contexts[number - graph->simple_count];
    vertex.production = number - graph->simple_count + 1;
    vertex.nonterminal = own->nonterminal + 1;
    vertex.members =
        (cq_vertex_list){graph->lists + own->members.begin, cq_range_size(own->members)};
    vertex.context =
        (cq_vertex_list){grammar->rules.neighbours + context.begin, cq_range_size(context)};
    cq_measure_name(&grammar->settings.measures[own->measure], vertex.measure);
  }
  return vertex;
}

cq_similarity* cq_similarity_new(const cq_score* score)
{
  cq_similarity* similarity = malloc(sizeof(cq_similarity));
  if (similarity && cq_music_graph_build(&similarity->graph, score, false) != CQ_OK) {
    cq_similarity_free(similarity);
    return NULL;
  }
  return similarity;
}

void cq_similarity_free(cq_similarity* similarity)
{
  if (similarity) {
    cq_music_graph_free(&similarity->graph);
    free(similarity);
  }
}

uint32_t cq_similarity_size(const cq_similarity* similarity)
{
  return similarity->graph.count;
}

double cq_similarity_difference(const cq_similarity* similarity, uint32_t a, uint32_t b)
{
  return cq_vertex_difference(&similarity->graph, a, b);
}
