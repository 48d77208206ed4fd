var repnotify bool bLampOn;

replication
{
    if (bNetDirty)
        bLampOn;
}

simulated function FlipLamp()
{
    bLampOn = !bLampOn;
    bLightEnabled = bLampOn;
    if (Role < ROLE_Authority) ServerFlipLamp();
}

reliable server function ServerFlipLamp()
{
    FlipLamp();
}

simulated event ReplicatedEvent(name VarName)
{
    if (VarName == "bLampOn")
    {
        bLightEnabled = bLampOn;
        `log("The lamp is now" @ bLampOn);
    }
    else
    {
        Super.ReplicatedEvent(VarName);
    }
}
