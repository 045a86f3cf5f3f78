package linear

// A template joins up to four atoms with "&". An atom is position.attribute, and the attributes are:
//
//	w  form, lower-cased     m  lemma               x  the form's last three letters
//	p  UPOS                  t  UPOS and XPOS       f  UPOS and FEATS
//	l  relation to its head  d  distance (see each table)
//	nl, nr  number of dependents on the left and right     ll, lr  the sets of their relations
//
// A model file holds the templates that it was trained with, so changing these tables leaves earlier models as they are.

// moveTemplates score a transition's action, after Zhang and Nivre (2011). s0 to s2 are the top of the stack and b0 to b2
// the front of the buffer; s0l and s0l2 are the two leftmost dependents of s0, and s0r and s0r2 the two rightmost.
// s0.d is the distance from s0 to b0, and s1.d that from s1 to s0.
const moveTemplates = `
	s0.w  s0.t  s0.m&s0.p  s0.f  s0.x&s0.p
	s1.w  s1.t  s1.m&s1.p
	b0.w  b0.t  b0.m&b0.p  b0.f
	b1.w  b1.t  b2.w

	s0.m&b0.m  s0.w&b0.t  s0.t&b0.w  s0.t&b0.t  s0.p&b0.p  s0.f&b0.f  s0.m&s0.p&b0.p  s0.p&b0.m&b0.p
	s1.m&s0.m  s1.w&s0.t  s1.t&s0.w  s1.t&s0.t  s1.p&s0.p  s1.f&s0.f  s1.m&s1.p&s0.p  s1.p&s0.m&s0.p
	b0.t&b1.t  b0.w&b1.p  s0.p&b0.p&b1.w

	s0.t&b0.t&b1.t  s1.t&s0.t&b0.t  s2.t&s1.t&s0.t  b0.t&b1.t&b2.t  s1.p&s0.p&b0.w  s1.p&s0.w&b0.p  s1.w&s0.p&b0.p
	s0.p&b0.p&b1.p&b2.p  s1.p&s0.p&b0.p&b1.p  s2.p&s1.p&s0.p&b0.p  s2.w&s1.p&s0.p

	s0.d&s0.t&b0.t  s0.d&s0.w  s0.d&b0.w  s0.d&s0.p&b0.p
	s1.d&s1.t&s0.t  s1.d&s1.w  s1.d&s0.w  s1.d&s1.p&s0.p

	s0.t&s0l.t&b0.t  s0.t&s0r.t&b0.t  s0.t&b0.t&b0l.t  s0.p&s0l.w&b0.p  s0.p&b0.p&b0l.w  s0.m&b0l.w  s0l.w&b0.m
	s1.t&s0.t&s0l.t  s1.t&s0.t&s0r.t  s1.t&s1l.t&s0.t  s1.t&s1r.t&s0.t  s1.p&s0.p&s0l.w  s1.p&s1l.w&s0.p  s1.m&s0l.w
	s1.m&s0l.w&s0.m  s1.p&s1r.l&s0.p&s0l.l  s0.p&s0r.l&b0.p&b0l.l  s1l.w&s0l.w  s0l.w&b0l.w  s0r.w&b0.p  s2.p&s1.p&s0.p&s0l.w

	s0.p&s0l.l&s0l2.l  s0.p&s0r.l&s0r2.l  s1.p&s1r.l&s1r2.l  b0.p&b0l.l&b0l2.l  s0l2.w&s0.p&s1.p
	s0.m&s0.nl  s0.m&s0.lr  s1.m&s1.lr  b0.t&b0.nl  s0.t&s0.nr  s1.t&s1.nr
	s0.t&s0.ll  s1.t&s1.ll  b0.t&b0.ll  s0.p&s0.lr&b0.p  s1.p&s1.lr&s0.p
	s0.p&s0.ll&b0.p  s1.p&s0.p&s0.ll  s0.p&b0.p&b0.ll  s1.p&s1.ll&s0.p  s1.ll&s0.ll  s0.ll&b0.ll
	s0.l&s0.p&b0.p  s0.l&s1.l&b0.p
`

// labelTemplates score the relation of an arc from h to d, in both parsers, with separate weights for each direction.
// dl, dl2 and dr are the two leftmost and the rightmost dependent of d, hl and hr the outermost that h has so far,
// and d-1 and d+1 the neighbours of d. d.d is the length of the arc.
const labelTemplates = `
	d.w  d.f  d.m&h.p  h.m&d.p  h.m&d.m  h.t&d.t  h.f&d.p  h.p&d.p&d.d
	h.p&d.p&d.ll  h.p&d.p&dl.w  h.m&dl.w  d.t&dl2.w  d.p&d.lr
	d.p&h.p&h.ll  d.p&h.p&h.lr  d-1.t&d.p&h.p  d+1.t&d.p&h.p
`

// arcTemplates score an arc from h to d, after McDonald, Crammer and Pereira (2005). h-1, h+1 and the like are their neighbours.
// Each feature has a weight for the arc's direction, and one for its direction and length.
const arcTemplates = `
	h.w  h.t  h.m&h.p  d.w  d.t
	h.m&d.m  h.w&d.t  h.t&d.w  h.m&h.p&d.p  h.p&d.m&d.p  h.t&d.t  h.p&d.p  h.f&d.f  h.f&d.p  h.p&d.f

	h.p&h+1.p&d-1.p&d.p  h-1.p&h.p&d-1.p&d.p  h.p&h+1.p&d.p&d+1.p  h-1.p&h.p&d.p&d+1.p
	h-1.t&h.t&d.t  h.t&h+1.t&d.t  h.t&d-1.t&d.t  h.t&d.t&d+1.t
	h-1.w&h.p&d.p  h.p&h+1.w&d.p  h.p&d-1.w&d.p  h.p&d.p&d+1.w  h.m&d-1.w&d.p
	h-2.p&h-1.p&h.p&d.p  h.p&h+1.p&h+2.p&d.p  h.p&d-2.p&d-1.p&d.p  h.p&d.p&d+1.p&d+2.p  h.p&d-2.w&d.p
`

// betweenTemplates are arcTemplates that apply once for each UPOS between h and d. b is the word nearest to d that has it.
const betweenTemplates = `
	h.p&b.p&d.p  h.t&b.w&d.p
`
