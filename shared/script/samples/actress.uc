// The emote: an event sent as a repnotify struct with a counter.
class Actress extends Pawn;

struct Gesture
{
    var name Anim;
    var Pawn Pawn;
    var int Count;
};

var repnotify Gesture Emote;
var int OldCount;

replication
{
    if (bNetDirty)
        Emote;
}

reliable server function ServerEmote(name Anim)
{
    Emote.Anim = Anim;
    Emote.Pawn = Self;
    Emote.Count++;
}

simulated event ReplicatedEvent(name VarName)
{
    if (VarName != 'Emote')
        Super.ReplicatedEvent(VarName);
    else if (bNetInitial)
        OldCount = Emote.Count;
    else if (Emote.Count != OldCount && Emote.Pawn != None)
    {
        OldCount = Emote.Count;
        Emote.Pawn.PlayAnim(Emote.Anim);
    }
}
