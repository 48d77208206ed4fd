// NetworkTrigger, in the manner of Unreal 2.
class Relay extends Triggers
    placeable;

var int TriggerCount, ResetCount;
var int OldTriggerCount, OldResetCount;
var bool bNotFirstCall;

replication
{
    reliable if (Role == ROLE_Authority)
        TriggerCount, ResetCount;
}

simulated function Trigger(Actor Other, Pawn EventInstigator)
{
    if (Level.NetMode == NM_Client)
    {
        TriggerEvent(Event, Self, EventInstigator);
        return;
    }
    TriggerCount++;
    NetUpdateTime = Level.TimeSeconds - 1;
}

simulated function Reset()
{
    if (Level.NetMode != NM_Client)
    {
        ResetCount++;
        TriggerCount = 0;
        NetUpdateTime = Level.TimeSeconds - 1;
    }
}

simulated function UpdateTriggerCount()
{
    while (OldTriggerCount < TriggerCount)
    {
        OldTriggerCount++;
        TriggerEvent(Event, Self, None);
    }
}

simulated function DoClientReset()
{
    local Actor Target;

    if (Event != '')
        foreach AllActors(class'Actor', Target, Event)
            Target.Reset();
}

simulated event PostNetBeginPlay()
{
    OldResetCount = ResetCount;
    DoClientReset();
    UpdateTriggerCount();
}

simulated event PostNetReceive()
{
    if (ResetCount != OldResetCount)
    {
        OldResetCount = ResetCount;
        OldTriggerCount = 0;
        if (bNotFirstCall)
            DoClientReset();
    }
    UpdateTriggerCount();
    bNotFirstCall = true;
}

defaultproperties
{
    bAlwaysRelevant=True
    RemoteRole=ROLE_SimulatedProxy
}
