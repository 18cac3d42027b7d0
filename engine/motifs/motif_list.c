#include "motifs/motif_list.h"

#include <stdio.h>
#include <stdlib.h>

void cq_keep_motifs(cq_motif_list* list, size_t count)
{
  while (list->count > count) {
    cq_found_motif* motif = &list->motifs[--list->count];
    for (size_t i = 0; i < motif->count; ++i) {
      free(motif->occurrences[i].notes);
    }
    free(motif->occurrences);
  }
}

void cq_motif_list_free(cq_motif_list* list)
{
  cq_keep_motifs(list, 0);
  free(list->motifs);
}

void cq_begin_motif(cq_motif_list* list, cq_motif_kind kind, float prominence)
{
  cq_found_motif* motifs =
      list->failed ? NULL : cq_grow(list->motifs, &list->capacity, list->count + 1, sizeof *motifs);
  list->failed = !motifs;
  if (motifs) {
    list->motifs = motifs;
    motifs[list->count++] = (cq_found_motif){kind, .prominence = prominence};
  }
}

static void name(cq_occurrence* occurrence, cq_transformation how)
{
  static const char* const likenesses[] = {"repetition", "transposition", "diatonic transposition"};
  static const char* const mirrors[2][2] = {{NULL, "inversion"},
                                            {"retrograde", "retrograde inversion"}};
  static const char* const paces[CQ_PACES][2] = {
      {NULL, ""}, {"augmentation", ", augmented"}, {"diminution", ", diminished"}};
  const char* mirror = mirrors[how.reversed][how.inverse];
  const char* upright = how.pace == CQ_SAME_PACE ? likenesses[how.likeness] : paces[how.pace][0];
  snprintf(occurrence->name, sizeof occurrence->name, "%s%s%s", how.varied ? "varied " : "",
           mirror ? mirror : upright, mirror ? paces[how.pace][1] : "");
  occurrence->reshaped = mirror || how.pace != CQ_SAME_PACE;
}

cq_occurrence* cq_add_occurrence(cq_motif_list* list, size_t room, float bits,
                                 cq_transformation how)
{
  if (list->failed) {
    return NULL;
  }
  cq_found_motif* motif = &list->motifs[list->count - 1];
  uint32_t* notes = calloc(room, sizeof *notes);
  cq_occurrence* grown =
      notes ? cq_grow(motif->occurrences, &motif->capacity, motif->count + 1, sizeof *grown) : NULL;
  if (!grown) {
    free(notes);
    list->failed = true;
    return NULL;
  }
  motif->occurrences = grown;
  grown[motif->count] = (cq_occurrence){notes, .bits = bits};
  name(&grown[motif->count], how);
  return &grown[motif->count++];
}

static int compare_occurrences(const void* one, const void* other)
{
  const cq_occurrence* a = one;
  const cq_occurrence* b = other;
  return CQ_ORDER(CQ_SIGN(a->notes[0], b->notes[0]),
                  CQ_SIGN(a->notes[a->count - 1], b->notes[b->count - 1]));
}

void cq_end_motif(cq_motif_list* list)
{
  if (list->failed) {
    return;
  }
  cq_found_motif* motif = &list->motifs[list->count - 1];
  if (motif->count < 2) {
    cq_keep_motifs(list, list->count - 1);
    return;
  }
  for (cq_occurrence* each = motif->occurrences; each < motif->occurrences + motif->count; ++each) {
    qsort(each->notes, each->count, sizeof *each->notes, cq_compare_indices);
  }
  qsort(motif->occurrences + 1, motif->count - 1, sizeof(cq_occurrence), compare_occurrences);
  snprintf(motif->occurrences->name, sizeof motif->occurrences->name, "original");
}
